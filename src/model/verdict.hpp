#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "model/ids.hpp"

namespace seckill {

/// How a purchase ends. All but `won` and `unconfirmed` took nothing.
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
};

inline constexpr std::array<std::string_view, 10> outcome_names{
    "won",         "unauthorized", "no_such_sale", "duplicate", "paused",
    "not_started", "ended",        "sold_out",     "busy",      "unconfirmed"};

constexpr std::size_t index(Outcome outcome) {
    return static_cast<std::size_t>(outcome);
}

constexpr std::string_view name(Outcome outcome) {
    return outcome_names[index(outcome)];
}

struct Verdict {
    Outcome outcome = Outcome::busy;
    /// For `won`, and for `duplicate` unless the Java app took the order.
    std::optional<OrderId> order;

    friend bool operator==(const Verdict&, const Verdict&) = default;
};

}  // namespace seckill
