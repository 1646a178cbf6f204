#include "orders/change.hpp"

#include <algorithm>
#include <exception>
#include <set>

#include "base/crypto.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "journal/sale_writes.hpp"
#include "orders/lookup.hpp"
#include "orders/many_rows.hpp"
#include "orders/payments.hpp"
#include "orders/release.hpp"
#include "orders/revisions.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

std::vector<std::string_view> payment_ids_in(std::span<const ChangeRequest> requests) {
    std::vector<std::string_view> ids;
    for (const auto& request : requests) {
        if (!request.instruction.payment.id.empty()) ids.push_back(request.instruction.payment.id);
    }
    return ids;
}

/// It has to differ only from those of the same order.
std::string short_digest(const RequestKey& key) {
    return to_hex(sha256(key.key + '\n' + key.fingerprint).substr(0, 8));
}

bool has_been_returned(const StrayPayment* stray) {
    return stray != nullptr && stray->state == StrayPayment::State::returned;
}

/// One try at a group of changes, inside a transaction: lock and read, judge each, and write them together.
class ChangeAttempt {
public:
    ChangeAttempt(Transaction& transaction, Instant now, std::span<const ChangeRequest> requests)
        : transaction_{transaction}, now_{now} {
        lock_and_read(requests);
        if (!take_unseen_payments(requests)) {
            judge_all(requests, payment_ids_in(requests));
            changed_something = payments_->write();
        }
        changed_something = changed_something || !revisions_.empty();
        owed_ = save(transaction_, revisions_, sales_);
    }

    void after_commit(Stores& stores) const {
        payments_->log_new_strays();
        if (!owed_.empty()) try_and_log("release_still_owed", [&] { apply_releases(stores, owed_); });
    }

    std::vector<std::optional<GroupAnswer>> answers;
    bool changed_something = false;
    /// Why the last request that is to be tried `alone` is invalid, if it is.
    std::exception_ptr invalid;

private:
    void lock_and_read(std::span<const ChangeRequest> requests) {
        std::vector<OrderId> ids;
        for (const auto& request : requests) ids.push_back(request.order);
        if (std::ranges::any_of(requests, &ChangeRequest::frees_units)) {
            for (const auto id : transaction_.column<SaleId>(statement(sql::sales_of_orders, ids)))
                sales_[id] = lock_sale(transaction_, id);
        }
        auto [orders, now_in_mysql] = lock_stored(transaction_, ids);
        now_ = now_in_mysql.value_or(now_);
        // A buyer may mean a rejected order that has the id of another's.
        const auto is_a_buyers = [](const ChangeRequest& request) { return request.buyer.has_value(); };
        if (orders.size() < ids.size() || std::ranges::any_of(requests, is_a_buyers))
            select_rejected(transaction_, statement("o.id IN (?)", ids), orders);
        orders_ = OrdersById{std::move(orders)};
    }

    [[nodiscard]] bool is_stored(OrderId id) const {
        const auto* const order = orders_.find({.id = id});
        return order != nullptr && order->state != OrderState::rejected;
    }

    /// In nearly every group of payments each is new and pays its order, and then the primary key of the
    /// payments is all the checking that their ids need. For any other group this writes nothing.
    bool take_unseen_payments(std::span<const ChangeRequest> requests) try {
        const auto pays = [](const ChangeRequest& each) { return each.instruction.change == Change::pay; };
        if (!std::ranges::all_of(requests, pays)) return false;
        judge_all(requests, {});
        return revisions_.size() == requests.size() && payments_->write();
    } catch (const MySqlError& error) {
        if (!error.duplicate_key()) throw;
        return false;
    }

    /// Begins anew, and takes any payment that it is not to look up for a new one.
    void judge_all(std::span<const ChangeRequest> requests, std::span<const std::string_view> to_look_up) {
        payments_.emplace(transaction_, to_look_up);
        answers.clear();
        revisions_.clear();
        changing_.clear();
        invalid = nullptr;
        answers.reserve(requests.size());
        revisions_.reserve(requests.size());
        for (const auto& request : requests) answers.push_back(judge(request));
    }

    GroupAnswer judge(const ChangeRequest& request) try {
        const auto* const order = orders_.find(owned_by(request.buyer, {.id = request.order}));
        if (order == nullptr) {
            const bool just_won = std::chrono::abs(now_ - time_of(request.order)) < std::chrono::seconds{5};
            return just_won && !is_stored(request.order) ? Deferral::later_group : Deferral::alone;
        }
        const bool stored_after_sales_were_locked =
            order->state != OrderState::rejected && request.frees_units() && !sales_.contains(order->sale);
        if (stored_after_sales_were_locked || changing_.contains(order->id)) return Deferral::later_group;

        const auto& instruction = request.instruction;
        const bool names_another_payment =
            !instruction.payment.id.empty() && order->payment_id != instruction.payment.id;
        if (!names_another_payment) return carry_out(*order, request);
        payments_->forget_that_it_paid(instruction.payment.id, order->id);
        // This is named first, because the other denials tell the shop to return the payment.
        if (payments_->belongs_to_an_order(instruction.payment.id))
            return Answer<Changed>{deny(Denial::payment_reused, order->state)};
        return instruction.change == Change::pay ? take_payment(*order, instruction)
                                                 : return_other_payment(*order, instruction);
    } catch (const Invalid&) {
        invalid = std::current_exception();
        return Deferral::alone;
    }

    GroupAnswer carry_out(const Order& order, const ChangeRequest& request) {
        auto instruction = request.instruction;
        if (request.key) instruction.request_digest = short_digest(*request.key);
        auto after = changed(order, instruction, now_);
        if (!after) return Answer<Changed>{tl::unexpected{after.error()}};
        if (*after == order) return Answer<Changed>{{.order = order, .repeated = true}};
        if (after->state == OrderState::cancelled && transaction_.on_hold())
            return GroupFailure{
                .cause = "MySQL went back, so the order may have been paid; see `seckill recover`"};
        if (order.was_paid() && !request.checked && may_lack_a_change(order))
            return Answer<Changed>{deny(Denial::on_hold, order.state)};
        return revise(order, std::move(*after), instruction);
    }

    Answer<Changed> revise(const Order& before, Order after, const Instruction& instruction) {
        changing_.insert(before.id);
        return Changed{
            revisions_.emplace_back(Revision{before, std::move(after), instruction.request}).after};
    }

    Answer<Changed> take_payment(const Order& order, Instruction instruction) {
        const auto* const stray = payments_->stray(instruction.payment.id);
        if (has_been_returned(stray)) return deny(Denial::payment_returned, order.state);
        // Leaving the amount out does not make an amount right that is known to be wrong.
        if (stray != nullptr && !instruction.amount) instruction.amount = stray->amount;
        auto paid = changed(order, instruction, now_);
        if (paid) {
            payments_->give_to(*paid);
            return revise(order, std::move(*paid), instruction);
        }
        if (!is_rehearsal_buyer(order.buyer))
            add_stray(order, instruction, wording_of(paid.error().why).code);
        return tl::unexpected{paid.error()};
    }

    /// The provider has refunded a payment that did not pay the order. It may not even have been reported
    /// yet.
    Answer<Changed> return_other_payment(const Order& order, const Instruction& refund) {
        const auto* const stray = payments_->stray(refund.payment.id);
        if (has_been_returned(stray)) return Changed{.order = order, .repeated = true};
        // What is left of a payment after a part was refunded can be booked only once it has paid the order.
        const bool is_part = refund.quantity.value_or(order.quantity) != order.quantity;
        const auto whole = stray != nullptr ? stray->amount : order.pay_value;
        const bool is_less = refund.amount && refund.amount < whole;
        const bool is_pending = refund.change == Change::begin_refund;
        if (stray == nullptr && (is_part || is_less || is_pending))
            return deny(Denial::not_paid, order.state);
        if (stray != nullptr && (refund.amount ? whole && refund.amount != whole : is_part))
            return deny(Denial::wrong_amount, order.state);
        if (is_rehearsal_buyer(order.buyer)) return deny(Denial::not_paid, order.state);
        if (is_pending) return Changed{order};  // It stays due, since the provider's refund may yet fail.
        add_stray(order, refund, "refunded_first");
        payments_->mark_returned(refund.payment.id, now_, refund.actor);
        return Changed{order};
    }

    void add_stray(const Order& order, const Instruction& instruction, std::string_view cause) {
        payments_->add_stray({.id = instruction.payment.id,
                              .order = order.id,
                              .sale = order.sale,
                              .amount = instruction.amount ? instruction.amount : order.pay_value,
                              .cause = std::string{cause},
                              .time = now_},
                             instruction.request);
    }

    /// An order that was won after MySQL had gone back has lost nothing. The Java app's ids do not tell their
    /// time.
    bool may_lack_a_change(const Order& order) {
        if (!transaction_.on_hold()) return false;
        return !is_ours(order.id) ||
               time_of(order.id) <= transaction_.value<Instant>(statement(sql::latest_hold_began));
    }

    Transaction& transaction_;
    Instant now_;
    LockedSales sales_;
    OrdersById orders_;
    std::optional<Payments> payments_;

    std::set<OrderId> changing_;
    std::vector<Revision> revisions_;
    std::vector<Release> owed_;
};

/// Records a payment for an order that does not exist, and returns why it is denied.
Denial record_payment_without_order(Stores& stores, const ChangeRequest& request) {
    const auto& payment = request.instruction.payment;
    std::optional<Payments> payments;
    stores.transact([&](Transaction& transaction) {
        payments.emplace(transaction, payment_ids_in({&request, 1}));
        if (payments->belongs_to_an_order(payment.id)) return false;
        payments->add_stray({.id = payment.id,
                             .order = request.order,
                             .amount = request.instruction.amount,
                             .cause = std::string{wording_of(Denial::no_such_order).code},
                             .time = stores.environment.now()},
                            request.instruction.request);
        return payments->write();
    });
    payments.value().log_new_strays();
    return has_been_returned(payments->stray(payment.id)) ? Denial::payment_returned : Denial::no_such_order;
}

/// Whether every request would fail in the same way.
bool concerns_all(const std::exception& error) {
    const auto* const from_mysql = dynamic_cast<const MySqlError*>(&error);
    return from_mysql != nullptr ? from_mysql->outage() : dynamic_cast<const Unproven*>(&error) != nullptr;
}

}  // namespace

Answer<Changed> change_order(Stores& stores, const ChangeRequest& request) {
    const auto change = request.instruction.change;
    const auto found = find_order(stores, request.order, request.buyer);
    if (!found && found.error().why == Denial::no_such_order && change == Change::pay && !request.buyer)
        return deny(record_payment_without_order(stores, request));
    if (!found) return tl::unexpected{found.error()};
    if (found->state == OrderState::queued) return deny(Denial::order_queued);

    std::optional<ChangeAttempt> attempt;
    std::optional<Answer<Changed>> result;
    const auto done = once(stores, request.key, [&](Transaction& transaction) -> Answer<std::int64_t> {
        const auto& answer =
            *attempt.emplace(transaction, stores.environment.now(), std::span{&request, 1}).answers.front();
        if (attempt->invalid) std::rethrow_exception(attempt->invalid);
        if (const auto* const failure = std::get_if<GroupFailure>(&answer)) throw WentBack{failure->cause};
        if (std::holds_alternative<Deferral>(answer)) throw WentBack{"MySQL no longer has the order"};
        result = std::get<Answer<Changed>>(answer);
        // A payment that is denied has been recorded as stray, which must be committed.
        if (!*result && !attempt->changed_something) return tl::unexpected{result->error()};
        return number(request.order);
    });
    if (!done) return tl::unexpected{done.error()};
    if (attempt) attempt->after_commit(stores);
    if (result) return std::move(*result);
    // The key was known, so this very request has been carried out before. A till takes that for the first
    // reply, which it missed, but nobody may return the same money twice.
    return find_order(stores, request.order, request.buyer).map([&](const Order& order) {
        return Changed{.order = order,
                       .repeated = change == Change::refund || change == Change::begin_refund};
    });
}

std::vector<std::optional<GroupAnswer>> change_orders(Stores& stores,
                                                      std::span<const ChangeRequest> requests) {
    std::optional<ChangeAttempt> attempt;
    stores.may_have_changed = false;
    try {
        stores.transact([&](Transaction& transaction) {
            return attempt.emplace(transaction, stores.environment.now(), requests).changed_something;
        });
    } catch (const std::exception& error) {
        log::warn("group_failed", {{"requests", std::ssize(requests)}, {"cause", error.what()}});
        if (!stores.may_have_changed && !concerns_all(error)) return {requests.size(), Deferral::alone};
        return {requests.size(),
                GroupFailure{stores.may_have_changed ? Outcome::unconfirmed : Outcome::busy, error.what()}};
    }
    attempt.value().after_commit(stores);
    return std::move(attempt->answers);
}

}  // namespace seckill::orders
