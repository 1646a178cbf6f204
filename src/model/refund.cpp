#include "model/refund.hpp"

#include <algorithm>

namespace seckill {
namespace {

std::int64_t unrefunded_value(const Order& order) {
    return order.pay_value.value_or(0) - order.refunded_value;
}

}  // namespace

std::int64_t price_of(const Order& order, std::int64_t units) {
    return std::min(order.pay_value.value_or(0) / order.quantity * units, unrefunded_value(order));
}

std::optional<PendingRefund> left_after(PendingRefund pending, const HistoryEntry& refund) {
    const auto amount = refund.amount.value_or(0);
    if (refund.units == 0) {
        const bool ends_it = amount == 0 || (pending.units == 0 && amount == pending.amount);
        return ends_it ? std::nullopt : std::optional{pending};
    }
    if (pending.units == 0) return pending;
    if (refund.units >= pending.units) return std::nullopt;
    pending.units -= refund.units;
    pending.amount -= std::min(amount, pending.amount);
    return pending;
}

std::optional<PendingRefund> pending_refund(const Order& order) {
    if (order.state != OrderState::refunding) return std::nullopt;
    std::optional<PendingRefund> pending;
    for (const auto& change : order.later_changes) {
        if (change.state != OrderState::refunding) {
            pending.reset();
        } else if (change.cause == Cause::begin_refund && change.by != by_system && change.amount) {
            pending = PendingRefund{change.units, *change.amount, change.restocks};
        } else if (change.cause == Cause::refund && pending) {
            pending = left_after(*pending, change);
        }
    }
    if (!pending) return PendingRefund{order.open_units(), price_of(order, order.open_units())};
    pending->amount = std::min(pending->amount, unrefunded_value(order));
    return pending;
}

}  // namespace seckill
