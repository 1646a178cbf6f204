#pragma once

#include <chrono>
#include <cstdint>
#include <vector>

#include "model/order.hpp"

namespace seckill {

struct Takings {
    std::int64_t paid_units = 0;
    std::int64_t paid_value = 0;
    std::int64_t refunded_units = 0;
    std::int64_t refunded_value = 0;

    [[nodiscard]] std::int64_t net_value() const { return paid_value - refunded_value; }

    /// A sum stops at the largest number, so that no price can make a payment fail.
    Takings& operator+=(const Takings& more);
    Takings operator-() const { return {-paid_units, -paid_value, -refunded_units, -refunded_value}; }

    friend bool operator==(const Takings&, const Takings&) = default;
};

/// A payment or a refund.
struct Movement {
    std::chrono::sys_seconds time;
    Takings takings;
};

/// What an order adds to the takings. Only what was reported to us counts, and not a status that somebody set
/// in MySQL. A free order that is given back counts as refunded.
std::vector<Movement> movements_of(const Order& order);

}  // namespace seckill
