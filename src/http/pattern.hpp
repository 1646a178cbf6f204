#pragma once

#include <optional>
#include <string_view>

namespace seckill::http {

/// The text at the pattern's `{name}`, if the path fits it.
std::optional<std::string_view> match(std::string_view pattern, std::string_view path);
std::string_view parameter_name(std::string_view pattern);

}  // namespace seckill::http
