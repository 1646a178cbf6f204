#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "model/denial.hpp"
#include "model/order.hpp"

// The rules by which a stored order changes. An order counts its units as open, redeemed or refunded, and
// once it is paid its state follows from those counts.
namespace seckill {

enum class Change : std::uint8_t {
    checkout,
    pay,
    cancel,
    expire,
    redeem,
    unredeem,
    begin_refund,
    refund,
    call_off,
};

/// How far ahead one checkout may end, and how far all of them together may move a deadline.
inline constexpr std::chrono::hours longest_checkout{24};
/// After so many, only those changes are made that use up an open unit.
inline constexpr std::size_t most_later_changes = 500;

/// In characters.
inline constexpr std::size_t longest_reason = 255;

struct Payment {
    std::string id;
    std::optional<std::int64_t> type;
    std::optional<std::string> method;
};

struct Instruction {
    Change change = Change::cancel;
    std::string actor;
    RequestIds request;
    /// The order's own buyer asks, and not the shop.
    bool by_holder = false;
    /// Of a request with an `Idempotency-Key`, and else empty. It tells a repeat from a second part. The
    /// order's history keeps it, so a row that is brought back alone still knows its requests.
    std::string request_digest;
    /// How many entries the caller saw in the order's history. With any other number, nothing is changed.
    std::optional<std::int64_t> history_length;
    /// The one that is reported. A refund may name the one that it returns.
    Payment payment;
    /// What is missing here means all that can be, at its price, and back on sale.
    std::optional<std::int64_t> quantity;
    std::optional<std::int64_t> amount;
    std::optional<bool> restock;
    std::optional<std::string> reason;
    /// Of a checkout.
    Instant until;
};

/// The order afterwards, which after a harmless repeat is the same order. Throws `Invalid` if the instruction
/// lacks a field that this order makes necessary.
Answer<Order> changed(const Order& order, const Instruction& instruction, Instant now);

}  // namespace seckill
