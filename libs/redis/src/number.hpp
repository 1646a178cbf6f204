#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace seckill::redis {

/// The number that the whole of `digits` spells, if it fits.
template <typename Number>
std::optional<Number> to_number(std::string_view digits) {
    Number number{};
    const auto [stop, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc{} || stop != digits.data() + digits.size()) return std::nullopt;
    return number;
}

}  // namespace seckill::redis
