#include "model/change.hpp"

#include <algorithm>
#include <cassert>
#include <cstdlib>

#include "model/history.hpp"
#include "model/refund.hpp"

namespace seckill {
namespace {

using enum OrderState;

/// Works one instruction out on a copy of the order.
class Changing {
public:
    Changing(Order order, const Instruction& instruction, Instant now)
        : order_{std::move(order)},
          asked_{instruction},
          now_{now},
          second_{std::chrono::floor<std::chrono::seconds>(now)} {}

    Answer<Order> run() && {
        const auto before = order_.state;
        if (const auto denial = apply()) return deny(*denial, before);
        assert(order_.redeemed_quantity >= 0 && order_.refunded_quantity >= 0);
        assert(order_.redeemed_quantity + order_.refunded_quantity <= order_.quantity);
        return std::move(order_);
    }

private:
    using Refusal = std::optional<Denial>;
    static constexpr Refusal done;

    Refusal apply() {
        if (order_.state == queued) return Denial::order_queued;
        if (order_.state == rejected) return Denial::order_ended;
        if (has_key() && std::ranges::count(order_.later_changes, asked_.request_digest,
                                            &HistoryEntry::request_digest) > 0)
            return done;
        if (asked_.history_length && *asked_.history_length != std::ssize(history_of(order_)))
            return Denial::order_changed;
        switch (asked_.change) {
            case Change::checkout:
                return checkout();
            case Change::pay:
                return pay();
            case Change::cancel:
                return cancel();
            case Change::expire:
                return end_unpaid(expired);
            case Change::redeem:
                return redeem();
            case Change::unredeem:
                return unredeem();
            case Change::begin_refund:
            case Change::refund:
                return refund();
            case Change::call_off:
                return call_off();
        }
        std::abort();
    }

    [[nodiscard]] Refusal unless_unpaid() const {
        if (order_.state == unpaid) return done;
        return is_live(order_.state) ? Denial::already_paid : Denial::order_ended;
    }

    [[nodiscard]] Refusal unless_payable() const {
        return order_.state == unpaid && order_.sale_is_called_off ? Denial::order_ended : unless_unpaid();
    }

    [[nodiscard]] Refusal unless_paid() const {
        if (order_.was_paid()) return done;
        return order_.state == unpaid ? Denial::not_paid : Denial::order_ended;
    }

    [[nodiscard]] bool has_key() const { return !asked_.request_digest.empty(); }

    [[nodiscard]] bool is_free() const { return order_.pay_value == 0; }

    [[nodiscard]] bool last_change_was(Cause cause) const {
        return !order_.later_changes.empty() && order_.later_changes.back().cause == cause;
    }

    [[nodiscard]] bool names_a_part() const {
        return asked_.quantity.value_or(order_.quantity) != order_.quantity;
    }

    /// A request that counts its units under a key that is new cannot be a repeat.
    [[nodiscard]] bool may_repeat_a_whole_change() const {
        return !names_a_part() && !(asked_.quantity && has_key());
    }

    void require_key_if(bool is_part) const {
        if (is_part && !has_key())
            throw Invalid{
                "Idempotency-Key",
                "is required for a part of an order, so that a repeat is not taken for another part"};
    }

    Refusal checkout() {
        if (const auto refusal = unless_payable()) return refusal;
        if (!order_.first_pay_by) order_.first_pay_by = order_.pay_by;
        if (order_.pay_by && asked_.until > *order_.pay_by) {
            if (asked_.until > *order_.first_pay_by + longest_checkout) return Denial::checkout_too_long;
            order_.pay_by = asked_.until;
        }
        order_.checkout_until = std::max(order_.checkout_until.value_or(asked_.until), asked_.until);
        return done;
    }

    Refusal pay() {
        if (order_.payment_id == asked_.payment.id) return done;
        if (const auto refusal = unless_payable()) return refusal;
        if (asked_.amount && asked_.amount != order_.pay_value) return Denial::wrong_amount;
        order_.state = paid;
        order_.payment_id = asked_.payment.id;
        order_.pay_method = asked_.payment.method;
        if (asked_.payment.type) order_.pay_type = asked_.payment.type;
        order_.pay_time = second_;
        order_.paid_by = asked_.actor;
        order_.pay_request = asked_.request;
        return done;
    }

    Refusal cancel() {
        if (!asked_.by_holder) return end_unpaid(cancelled);
        if (order_.state == unpaid && order_.checkout_until > now_) return Denial::in_checkout;
        if (order_.state != paid || !is_free()) return end_unpaid(cancelled);
        if (order_.redeemed_quantity > 0) return Denial::already_paid;
        order_.later_changes.push_back(
            {Cause::cancel, cancelled, second_, asked_.actor, order_.open_units()});
        order_.later_changes.back().request = asked_.request;
        end_as(cancelled);
        return done;
    }

    Refusal end_unpaid(OrderState state) {
        if (order_.state == state) return done;
        if (const auto refusal = unless_unpaid()) return refusal;
        end_as(state);
        order_.cancel_request = asked_.request;
        return done;
    }

    void end_as(OrderState state) {
        order_.state = state;
        order_.end_time = second_;
        order_.ended_by = asked_.actor;
    }

    Refusal redeem() {
        if (const auto refusal = unless_paid()) return refusal;
        if (order_.state == refunded) return Denial::order_ended;
        if (order_.state == redeemed && !names_a_part()) return Denial::already_redeemed;
        if (order_.state == refunding || (order_.sale_is_called_off && order_.state == paid))
            return Denial::refund_pending;
        const auto units = asked_.quantity.value_or(order_.open_units());
        if (units > order_.open_units()) return Denial::not_enough;
        require_key_if(names_a_part());
        order_.redeemed_quantity += units;
        order_.use_time = second_;
        return record({.cause = Cause::redeem, .units = units});
    }

    Refusal unredeem() {
        if (const auto refusal = unless_paid()) return refusal;
        if (order_.state == refunded) return Denial::order_ended;
        if (order_.redeemed_quantity == 0 && !names_a_part())
            return may_repeat_a_whole_change() && last_change_was(Cause::unredeem) ? done
                                                                                   : Denial::not_redeemed;
        const auto units = asked_.quantity.value_or(order_.redeemed_quantity);
        if (units > order_.redeemed_quantity) return Denial::not_enough;
        require_key_if(names_a_part());
        order_.redeemed_quantity -= units;
        if (order_.redeemed_quantity == 0) order_.use_time.reset();
        return record({.cause = Cause::unredeem, .units = units}, /*refund_pends=*/order_.state == refunding);
    }

    [[nodiscard]] std::int64_t unrefunded_value() const {
        return order_.pay_value.value_or(0) - order_.refunded_value;
    }

    [[nodiscard]] std::int64_t price_of(std::int64_t units) const { return seckill::price_of(order_, units); }

    /// What the instruction leaves out, apart from the amount, is as the refund was begun, or else covers all
    /// open units. The amount is the one that goes with those units.
    [[nodiscard]] HistoryEntry refund_asked_for() const {
        const auto pending = pending_refund(order_);
        const auto usual =
            pending.value_or(PendingRefund{order_.open_units(), price_of(order_.open_units())});
        const auto units = asked_.quantity.value_or(usual.units);
        const bool is_usual = units == usual.units && asked_.quantity != 0;
        return {.cause = asked_.change == Change::refund ? Cause::refund : Cause::begin_refund,
                .units = units,
                .amount = is_usual ? usual.amount : price_of(std::min(units, order_.quantity)),
                .restocks = asked_.restock.value_or(usual.restocks),
                .reason = asked_.reason};
    }

    /// The repeat of a part is known by its key, so only a refund of all open units is compared.
    [[nodiscard]] bool repeats_pending_refund() const {
        const auto price = price_of(order_.open_units());
        return !names_a_part() && asked_.amount.value_or(price) == price &&
               pending_refund(order_) ==
                   PendingRefund{order_.open_units(), price, asked_.restock.value_or(true)};
    }

    /// For an order without open units. Money that is named under a new key, and still there, is more money.
    [[nodiscard]] bool repeats_last_refund() const {
        if (!asked_.amount) return true;
        const bool is_more = has_key() && asked_.amount > 0 && asked_.amount <= unrefunded_value();
        return !is_more && asked_.amount == order_.later_changes.back().amount;
    }

    void require_clear_fields(const HistoryEntry& usual) const {
        if (asked_.quantity) return;
        if (asked_.amount && asked_.amount != usual.amount)
            throw Invalid{"quantity",
                          "is required beside an amount that is not the units' price; it may be 0"};
        if (!asked_.amount && !asked_.payment.id.empty() && order_.state == paid &&
            order_.refunded_quantity > 0)
            throw Invalid{"amount",
                          "is required beside paymentId once a part has been refunded, so that the report of "
                          "that part is not taken for the rest"};
    }

    Refusal refund() {
        if (const auto refusal = unless_paid()) return refusal;
        const bool begins = asked_.change == Change::begin_refund;
        if (order_.open_units() == 0 && may_repeat_a_whole_change() && order_.state != refunding) {
            const bool took_the_rest =
                last_change_was(Cause::refund) && order_.later_changes.back().units > 0;
            if (order_.state != refunded && (begins || !took_the_rest)) return Denial::already_redeemed;
            if (repeats_last_refund()) return done;
        }
        if (begins && order_.state == refunding)
            return repeats_pending_refund() ? done : Denial::refund_pending;

        auto refund = refund_asked_for();
        if (refund.units > order_.open_units()) return Denial::not_enough;
        if (asked_.amount > unrefunded_value()) return Denial::above_paid;
        require_clear_fields(refund);
        if (asked_.amount) refund.amount = asked_.amount;
        require_key_if(names_a_part() || refund.units != order_.open_units() ||
                       refund.amount != price_of(refund.units));
        if (refund.units == 0 && refund.amount == 0 && order_.state != refunding) return done;
        if (begins && order_.open_units() == 0)
            throw Invalid{"pending",
                          "needs an open unit to hold back; report this refund once it has been made"};
        return begins ? record(std::move(refund), /*refund_pends=*/true) : complete(std::move(refund));
    }

    Refusal complete(HistoryEntry refund) {
        const auto pending = pending_refund(order_);
        const bool still_pends = pending && left_after(*pending, refund);
        order_.refunded_quantity += refund.units;
        order_.refunded_value += refund.amount.value();
        if (refund.units > 0 || refund.amount > 0) order_.refund_time = second_;
        return record(std::move(refund), still_pends);
    }

    Refusal call_off() {
        if (order_.state == unpaid) return end_unpaid(cancelled);
        if (order_.state != paid) return done;
        HistoryEntry refund{.units = order_.open_units(), .amount = price_of(order_.open_units())};
        refund.cause = is_free() ? Cause::refund : Cause::begin_refund;
        return is_free() ? complete(std::move(refund)) : record(std::move(refund), /*refund_pends=*/true);
    }

    /// Gives the order the state that follows from its counts, and adds the change to its history.
    Refusal record(HistoryEntry change, bool refund_pends = false) {
        const bool uses_up_a_unit =
            change.units > 0 && (change.cause == Cause::redeem || change.cause == Cause::refund);
        if (order_.later_changes.size() >= most_later_changes && !uses_up_a_unit &&
            asked_.change != Change::call_off)
            return Denial::too_many_changes;

        const bool has_open_units = order_.redeemed_quantity + order_.refunded_quantity < order_.quantity;
        if (has_open_units) {
            order_.state = refund_pends || order_.sale_is_called_off ? refunding : paid;
            order_.ended_by.reset();
        } else {
            order_.state = order_.refunded_quantity == order_.quantity ? refunded : redeemed;
            if (uses_up_a_unit) order_.ended_by = asked_.actor;
        }
        std::tie(change.state, change.time, change.by) = std::tie(order_.state, second_, asked_.actor);
        change.request_digest = asked_.request_digest;
        change.request = asked_.request;
        order_.later_changes.push_back(std::move(change));
        return done;
    }

    Order order_;
    const Instruction& asked_;
    Instant now_;
    /// hmdp's columns hold whole seconds.
    Instant second_;
};

}  // namespace

Answer<Order> changed(const Order& order, const Instruction& instruction, Instant now) {
    return Changing{order, instruction, now}.run();
}

}  // namespace seckill
