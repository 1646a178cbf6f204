#pragma once

#include "model/order.hpp"

namespace seckill::orders {

/// A stored order's state in hmdp's numbers, which do not tell expired from cancelled.
struct Status {
    int number = 0;
    bool expired = false;
};

constexpr OrderState state_of(Status status) {
    using enum OrderState;
    switch (status.number) {
        case 0:
            return rejected;
        case 1:
            return unpaid;
        case 3:
            return redeemed;
        case 4:
            return status.expired ? expired : cancelled;
        case 5:
            return refunding;
        case 6:
            return refunded;
        default:
            return paid;  // Also a number that some fork added: it holds its unit and does not expire.
    }
}

/// 0 for the states that have no row in hmdp's table.
constexpr Status status_of(OrderState state) {
    const bool expired = state == OrderState::expired;
    for (int number = 1; number <= 6; ++number) {
        if (state_of({number, expired}) == state) return {number, expired};
    }
    return {};
}

}  // namespace seckill::orders
