#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Reading what people type, on the command line and in the settings.
namespace seckill {

std::string lowercase_word(std::string_view word);

/// Decimal, with an optional sign and thousands separated by `_` or `,`.
std::optional<std::int64_t> parse_whole_number(std::string_view word);

/// Decimal and finite, with an optional fraction.
std::optional<double> parse_number(std::string_view word);

/// The one of `known`, which is not empty, that the fewest edits turn `word` into.
std::string nearest_word(std::string_view word, const std::vector<std::string>& known);

}  // namespace seckill
