#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace seckill::http {

using Parameters = std::array<std::string_view, 2>;

/// The text at each of the pattern's `{name}`, which reaches to the next slash, if the path fits it.
std::optional<Parameters> match(std::string_view pattern, std::string_view path);
/// Of the first.
std::string_view parameter_name(std::string_view pattern);

}  // namespace seckill::http
