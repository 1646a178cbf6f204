#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "model/line.hpp"

namespace seckill {

/// How a purchase ends. All but `won`, `entered` and `unconfirmed` took nothing. A new one goes last, because
/// recorded activity counts them in this order, and gets its letter in purchase/letters.lua.
enum class Outcome : std::uint8_t {
    won,
    unauthorized,
    no_such_sale,
    duplicate,
    paused,
    not_started,
    ended,
    sold_out,
    busy,
    unconfirmed,
    // Only sales with rules give these.
    over_limit,
    not_enough,
    campaign_limit,
    not_eligible,
    forfeited,
    draw_pending,
    no_line,
    no_entry,
    line_full,
    entered,
};

inline constexpr std::array<std::string_view, 20> outcome_names{
    "won",       "unauthorized", "no_such_sale", "duplicate",  "paused",     "not_started",    "ended",
    "sold_out",  "busy",         "unconfirmed",  "over_limit", "not_enough", "campaign_limit", "not_eligible",
    "forfeited", "draw_pending", "no_line",      "no_entry",   "line_full",  "entered"};
/// So many outcomes, from the first on, can happen in a sale without rules.
inline constexpr std::size_t plain_outcomes = 10;

constexpr std::size_t index(Outcome outcome) {
    return static_cast<std::size_t>(outcome);
}

constexpr std::string_view name(Outcome outcome) {
    return outcome_names[index(outcome)];
}

struct Verdict {
    Outcome outcome = Outcome::busy;
    /// For `won`, for `duplicate` unless the Java app took the order, and for `campaign_limit`.
    std::optional<OrderId> order;
    /// The sale's `maxQuantity` for `over_limit`, its stock for `not_enough`, and the other sale for
    /// `campaign_limit`.
    std::int64_t figure = 0;
    /// For `campaign_limit` under `maxUnits`, in place of another sale and order: what the buyer may still
    /// have.
    std::optional<std::int64_t> units_left;
    /// For `not_eligible`.
    bool is_banned = false;
    /// For `entered`.
    std::shared_ptr<const PlacedEntry> entry;
};

}  // namespace seckill
