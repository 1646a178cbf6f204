#include "orders/change.hpp"

#include <algorithm>
#include <map>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "journal/sale_writes.hpp"
#include "orders/events.hpp"
#include "orders/lookup.hpp"
#include "orders/many_rows.hpp"
#include "orders/release.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

/// One try at a group of changes, inside a transaction: lock and read, judge each, and write like changes
/// together.
class ChangeAttempt {
public:
    ChangeAttempt(Transaction& transaction, Instant now, std::span<const ChangeRequest> requests)
        : transaction_{transaction}, now_{now}, requests_{requests} {
        lock_and_read();
        for (const auto& request : requests) answers.push_back(judge(request));
        if (!changing_.empty()) write();
    }

    [[nodiscard]] bool changed_something() const { return !changing_.empty(); }

    std::vector<std::optional<GroupAnswer>> answers;
    std::vector<Release> owed;

private:
    static Filter filter_of(const ChangeRequest& request) {
        return owned_by(request.buyer, {.id = request.order});
    }

    void lock_and_read() {
        std::vector<OrderId> ids;
        std::vector<std::string_view> payment_ids;
        for (const auto& request : requests_) {
            ids.push_back(request.order);
            if (request.change == Change::pay) payment_ids.push_back(request.payment.id);
        }
        if (std::ranges::any_of(requests_, &ChangeRequest::frees_units)) {
            for (const auto id : sales_of_orders(transaction_, ids)) sales_[id] = lock_sale(transaction_, id);
        }
        locked_ = lock_orders(transaction_, ids);
        orders_ = {transaction_, ids};
        used_payments_ = used_payments(transaction_, payment_ids);
    }

    GroupAnswer judge(const ChangeRequest& request) {
        const auto* const order = orders_.find(filter_of(request));
        if (order == nullptr) {
            const bool just_won = std::chrono::abs(now_ - time_of(request.order)) < std::chrono::seconds{5};
            return just_won && !locked_.contains(request.order) ? Deferral::later_group : Deferral::alone;
        }
        const bool stored_after_locking =
            order->state != OrderState::rejected &&
            (!locked_.contains(order->id) || (request.frees_units() && !sales_.contains(order->sale)));
        if (stored_after_locking || changing_.contains(order->id)) return Deferral::later_group;

        const auto next = next_state(*order, request);
        if (const auto* const denial = std::get_if<Denial>(&next))
            return Answer<Changed>{deny(*denial, order->state)};
        const auto state = std::get<OrderState>(next);
        if (state == order->state) {
            return Answer<Changed>{{.order = *order, .repeated = true}};
        }
        if (state == OrderState::cancelled && transaction_.on_hold())
            return GroupFailure{
                .cause = "MySQL went back, so the order may have been paid; see `seckill recover`"};

        if (request.change != Change::pay && !request.checked && may_lack_a_change(*order))
            return Answer<Changed>{deny(Denial::on_hold, order->state)};
        changing_.insert(order->id);
        if (request.change == Change::pay) {
            used_payments_.insert(request.payment.id);
            paying_[request.actor].push_back({{order->sale, order->buyer, order->id}, request.payment});
        } else {
            ending_[{order->sale, state, request.actor}].push_back({order->buyer, order->id});
        }
        return Answer<Changed>{};  // `write` fills it in.
    }

    /// An order that was won after MySQL had gone back has lost nothing. The Java app's ids do not tell their
    /// time.
    bool may_lack_a_change(const Order& order) {
        if (!transaction_.on_hold()) return false;
        const bool is_ours = (number(order.id) & own_serial_bit) != 0;
        return !is_ours ||
               time_of(order.id) <= transaction_.value<Instant>(statement(sql::latest_hold_began));
    }

    /// A payment that belongs to another order is named first, because the other denials tell the shop to
    /// refund it.
    [[nodiscard]] Step next_state(const Order& order, const ChangeRequest& request) const {
        const auto next = step(order.state, request.change);
        if (request.change != Change::pay) return next;
        if (order.payment_id == request.payment.id) return order.state;
        if (used_payments_.contains(request.payment.id)) return Denial::payment_reused;
        const bool wrong_amount = request.payment.amount && request.payment.amount != order.pay_value;
        return wrong_amount && std::holds_alternative<OrderState>(next) ? Denial::wrong_amount : next;
    }

    void write() {
        for (const auto& [actor, paid] : paying_) {
            mark_paid(transaction_, paid, actor);
            std::vector<Claim> claims;
            for (const auto& each : paid) claims.push_back(each.order);
            append_events(transaction_, claims, OrderState::paid, actor);
        }
        for (auto& [alike, orders] : ending_) {
            const auto& [sale, state, actor] = alike;
            if (const auto& locked_sale = sales_[sale]; !locked_sale || is_live(state)) {
                end_orders(transaction_, sale, orders, state, actor);
            } else if (auto release =
                           free_units(transaction_, *locked_sale, std::move(orders), state, actor)) {
                owed.push_back(std::move(*release));
            }
        }

        // Before the commit, so that the answers need nothing of MySQL after it.
        const OrdersById changed{transaction_, std::vector<OrderId>{changing_.begin(), changing_.end()}};
        for (std::size_t at = 0; at < requests_.size(); ++at) {
            auto* const answer = std::get_if<Answer<Changed>>(&*answers[at]);
            if (answer != nullptr && *answer && !(*answer)->repeated)
                (*answer)->order = *changed.find(filter_of(requests_[at]));
        }
    }

    Transaction& transaction_;
    Instant now_;
    std::span<const ChangeRequest> requests_;
    /// Nothing for a voucher that is no sale.
    std::map<SaleId, std::optional<Sale>> sales_;
    std::set<OrderId> locked_;
    OrdersById orders_;
    std::set<std::string> used_payments_;

    std::set<OrderId> changing_;
    /// By actor; and by sale, new state and actor.
    std::map<std::string, std::vector<PaidOrder>> paying_;
    std::map<std::tuple<SaleId, OrderState, std::string>, std::vector<Holder>> ending_;
};

void release(Stores& stores, std::span<const Release> owed) {
    if (!owed.empty()) try_and_log("release_still_owed", [&] { apply_releases(stores, owed); });
}

/// Whether every request would fail in the same way.
bool concerns_all(const std::exception& error) {
    const auto* const from_mysql = dynamic_cast<const MySqlError*>(&error);
    return from_mysql != nullptr ? from_mysql->outage() : dynamic_cast<const Unproven*>(&error) != nullptr;
}

}  // namespace

Answer<Changed> change_order(Stores& stores, const ChangeRequest& request) {
    const auto found = find_order(stores, request.order, request.buyer);
    if (!found) return tl::unexpected{found.error()};
    if (found->state == OrderState::queued) return deny(Denial::order_queued);

    std::optional<ChangeAttempt> attempt;
    std::optional<Changed> changed;
    const auto done = once(stores, request.key, [&](Transaction& transaction) -> Answer<std::int64_t> {
        const auto& answer =
            *attempt.emplace(transaction, stores.environment.now(), std::span{&request, 1}).answers.front();
        if (const auto* const failure = std::get_if<GroupFailure>(&answer)) throw WentBack{failure->cause};
        if (std::holds_alternative<Deferral>(answer)) throw WentBack{"MySQL no longer has the order"};
        return std::get<Answer<Changed>>(answer).map([&](const Changed& result) {
            changed = result;
            return number(request.order);
        });
    });
    if (!done) return tl::unexpected{done.error()};
    if (attempt) release(stores, attempt->owed);
    if (changed) return std::move(*changed);
    // The key was known, so this very request has been carried out before.
    return find_order(stores, request.order, request.buyer).map([](const Order& order) {
        return Changed{order};
    });
}

std::vector<std::optional<GroupAnswer>> change_orders(Stores& stores,
                                                      std::span<const ChangeRequest> requests) {
    std::optional<ChangeAttempt> attempt;
    stores.may_have_changed = false;
    try {
        stores.transact([&](Transaction& transaction) {
            return attempt.emplace(transaction, stores.environment.now(), requests).changed_something();
        });
    } catch (const std::exception& error) {
        log::warn("group_failed", {{"requests", std::ssize(requests)}, {"cause", error.what()}});
        if (!stores.may_have_changed && !concerns_all(error)) return {requests.size(), Deferral::alone};
        return {requests.size(),
                GroupFailure{stores.may_have_changed ? Outcome::unconfirmed : Outcome::busy, error.what()}};
    }
    release(stores, attempt.value().owed);
    return std::move(attempt->answers);
}

}  // namespace seckill::orders
