#pragma once

#include <cstdint>
#include <optional>

#include "model/order.hpp"

namespace seckill {

/// Their share of the order's price, as far as earlier refunds have left that much.
std::int64_t price_of(const Order& order, std::int64_t units);

/// What the shop has begun to refund, and has not reported as refunded yet.
struct PendingRefund {
    std::int64_t units = 0;
    std::int64_t amount = 0;
    bool restocks = true;

    friend bool operator==(const PendingRefund&, const PendingRefund&) = default;
};

/// An order has one exactly while it is `refunding`. After a call-off it covers all open units, unless the
/// shop had begun a refund of its own.
std::optional<PendingRefund> pending_refund(const Order& order);

/// What is still pending once `refund` has been made. Refunded units count towards it, and money alone is
/// a matter of its own. A refund of nothing says that the pending one has failed.
std::optional<PendingRefund> left_after(PendingRefund pending, const HistoryEntry& refund);

}  // namespace seckill
