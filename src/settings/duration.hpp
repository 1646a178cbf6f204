#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace seckill {

/// Reads `500ms`, `1.5s`, `15m`, `1h30m`, `30d` or `0`, up to a hundred years.
std::optional<std::chrono::milliseconds> try_parse_duration(std::string_view text);

/// The same, but throws a UsageError that quotes `text`.
std::chrono::milliseconds parse_duration(std::string_view text);

/// In the largest unit that is exact: `90s`, `2h`.
std::string format_duration(std::chrono::milliseconds duration);

}  // namespace seckill
