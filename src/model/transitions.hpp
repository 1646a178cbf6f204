#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>

#include "model/denial.hpp"
#include "model/order.hpp"

namespace seckill {

enum class Change : std::uint8_t { pay, cancel, expire, redeem, refund };

/// The state after a change, or why it cannot be made. The same state again is a harmless repeat.
using Step = std::variant<OrderState, Denial>;

constexpr Step step(OrderState from, Change change) {
    using enum OrderState;
    using enum Denial;
    // clang-format off
    constexpr std::array<std::array<Step, 5>, order_state_names.size()> table{{
        //                pay           cancel        expire        redeem            refund
        /* queued */    {{order_queued, order_queued, order_queued, order_queued,     order_queued}},
        /* unpaid */    {{paid,         cancelled,    expired,      not_paid,         not_paid}},
        /* paid */      {{already_paid, already_paid, already_paid, redeemed,         refunded}},
        /* redeemed */  {{already_paid, already_paid, already_paid, already_redeemed, already_redeemed}},
        /* cancelled */ {{order_ended,  cancelled,    order_ended,  order_ended,      order_ended}},
        /* expired */   {{order_ended,  order_ended,  expired,      order_ended,      order_ended}},
        /* refunding */ {{already_paid, already_paid, already_paid, refund_pending,   refunded}},
        /* refunded */  {{order_ended,  order_ended,  order_ended,  order_ended,      refunded}},
        /* rejected */  {{order_ended,  order_ended,  order_ended,  order_ended,      order_ended}},
    }};
    // clang-format on
    return table[static_cast<std::size_t>(from)][static_cast<std::size_t>(change)];
}

}  // namespace seckill
