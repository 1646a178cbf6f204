#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "model/claim.hpp"

namespace seckill {

enum class OrderState : std::uint8_t {
    queued,
    unpaid,
    paid,
    redeemed,
    cancelled,
    expired,
    refunding,
    refunded,
    rejected,
};

inline constexpr std::array<std::string_view, 9> order_state_names{
    "queued", "unpaid", "paid", "redeemed", "cancelled", "expired", "refunding", "refunded", "rejected"};

constexpr std::string_view name(OrderState state) {
    return order_state_names[static_cast<std::size_t>(state)];
}

std::optional<OrderState> parse_order_state(std::string_view text);

/// Whether a stored order in this state holds a unit.
constexpr bool is_live(OrderState state) {
    using enum OrderState;
    return state == unpaid || state == paid || state == redeemed || state == refunding;
}

/// What brings an order into this state: `store`, `pay`, `cancel` and so on.
std::string_view cause_of(OrderState state);

/// Who made a change, when it was not the holder of a named token.
inline constexpr std::string_view by_buyer = "buyer";
inline constexpr std::string_view by_command_line = "command line";
inline constexpr std::string_view by_system = "system";

struct Order {
    OrderId id{};
    SaleId sale{};
    BuyerId buyer{};
    OrderState state = OrderState::queued;
    std::optional<std::int64_t> pay_value;
    std::optional<std::string> payment_id;
    std::optional<std::int64_t> pay_type;
    Instant create_time;
    std::optional<Instant> pay_by;
    std::optional<Instant> pay_time;
    std::optional<Instant> use_time;
    std::optional<Instant> refund_time;
    /// When it was cancelled or expired.
    std::optional<Instant> end_time;
    std::optional<std::string> paid_by;
    /// Who brought it into its final state.
    std::optional<std::string> ended_by;
    std::int64_t quantity = 1;
    /// Empty for a buyer who is named by a number.
    std::string subject;
    std::optional<std::string> sku;
};

struct HistoryEntry {
    OrderState state = OrderState::queued;
    std::optional<Instant> time;
    std::optional<std::string> by;
};

/// An order changes at most twice after it is stored, so its own fields hold its whole history.
std::vector<HistoryEntry> history_of(const Order& order);

/// One change in the shop's feed.
struct Event {
    std::int64_t sequence = 0;
    Claim order;
    OrderState state = OrderState::unpaid;
    Instant time;
    std::string by;
    std::optional<std::int64_t> pay_value;
    std::optional<std::string> sku;
};

/// One change in the feed of the lines.
struct LineEvent {
    std::int64_t sequence = 0;
    SaleId sale{};
    Entry entry;
    Instant time;
};

}  // namespace seckill
