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

/// What `mayRebuy: false` holds against a buyer.
constexpr bool was_let_go(OrderState state) {
    return state == OrderState::cancelled || state == OrderState::expired;
}

/// What happened to an order.
enum class Cause : std::uint8_t {
    buy,
    store,
    pay,
    redeem,
    cancel,
    expire,
    begin_refund,
    refund,
    reject,
    unredeem
};

inline constexpr std::array<std::string_view, 10> cause_names{
    "buy", "store", "pay", "redeem", "cancel", "expire", "begin_refund", "refund", "reject", "unredeem"};

constexpr std::string_view name(Cause cause) {
    return cause_names[static_cast<std::size_t>(cause)];
}

std::optional<Cause> parse_cause(std::string_view text);

/// What brings a whole order into this state. The causes are listed in the order of their states.
constexpr Cause cause_of(OrderState state) {
    return static_cast<Cause>(state);
}

/// Who made a change, when it was not the holder of a named token.
inline constexpr std::string_view by_buyer = "buyer";
inline constexpr std::string_view by_command_line = "command line";
inline constexpr std::string_view by_system = "system";

struct HistoryEntry {
    Cause cause = Cause::buy;
    /// Of the order afterwards.
    OrderState state = OrderState::queued;
    std::optional<Instant> time;
    std::optional<std::string> by;
    std::int64_t units = 0;
    /// What was paid or refunded, or is about to be refunded.
    std::optional<std::int64_t> amount;
    /// Whether refunded units go back on sale.
    bool restocks = true;
    std::optional<std::string> reason;
    /// See `Instruction::request_digest`.
    std::string request_digest;
    RequestIds request;

    friend bool operator==(const HistoryEntry&, const HistoryEntry&) = default;
};

struct Order {
    OrderId id{};
    SaleId sale{};
    BuyerId buyer{};
    OrderState state = OrderState::queued;
    std::optional<std::int64_t> pay_value;
    std::optional<std::string> payment_id;
    /// hmdp's column has a value from the start, which means nothing until the order is paid.
    std::optional<std::int64_t> pay_type;
    std::optional<std::string> pay_method;
    Instant create_time;
    std::optional<Instant> pay_by;
    /// A payment is under way until then. `first_pay_by` is the deadline from before the first checkout.
    std::optional<Instant> checkout_until;
    std::optional<Instant> first_pay_by;
    std::optional<Instant> pay_time;
    /// Of the latest redemption, and of the latest refund.
    std::optional<Instant> use_time;
    std::optional<Instant> refund_time;
    /// When it was cancelled or expired.
    std::optional<Instant> end_time;
    std::optional<std::string> paid_by;
    /// Who used up its last open unit, or ended it unpaid.
    std::optional<std::string> ended_by;
    std::int64_t quantity = 1;
    std::int64_t redeemed_quantity = 0;
    std::int64_t refunded_quantity = 0;
    std::int64_t refunded_value = 0;
    /// All that happened after the payment, oldest first.
    std::vector<HistoryEntry> later_changes;
    /// Empty for a buyer who is named by a number.
    std::string subject;
    std::optional<std::string> sku;
    std::string currency;
    bool sale_is_called_off = false;
    /// Of the requests that won it, paid it, and cancelled it while it was unpaid.
    RequestIds buy_request;
    RequestIds pay_request;
    RequestIds cancel_request;

    /// The units that it keeps from other buyers, and those of them that are not redeemed.
    [[nodiscard]] std::int64_t live_units() const {
        return is_live(state) ? quantity - refunded_quantity : 0;
    }
    [[nodiscard]] std::int64_t open_units() const { return live_units() - redeemed_quantity; }

    [[nodiscard]] bool was_paid() const {
        using enum OrderState;
        return state == paid || state == redeemed || state == refunding || state == refunded;
    }

    friend bool operator==(const Order&, const Order&) = default;
};

/// One change in the shop's feed.
struct Event {
    std::int64_t sequence = 0;
    Claim order;
    /// Of the order afterwards.
    OrderState state = OrderState::unpaid;
    Cause cause = Cause::store;
    Instant time;
    std::string by;
    /// The units that changed, if not all did, and the money that moved, if not the order's whole value did.
    std::optional<std::int64_t> units;
    std::optional<std::int64_t> amount;
    std::optional<std::int64_t> pay_value;
    std::optional<std::string> payment_id;
    std::optional<Instant> pay_by;
    std::optional<std::string> sku;
    std::string currency;
};

constexpr bool moves_money(Cause cause) {
    return cause == Cause::pay || cause == Cause::refund;
}

/// One change in the feed of the lines.
struct LineEvent {
    std::int64_t sequence = 0;
    SaleId sale{};
    Entry entry;
    Instant time;
};

}  // namespace seckill
