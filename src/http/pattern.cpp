#include "http/pattern.hpp"

namespace seckill::http {

std::optional<std::string_view> match(std::string_view pattern, std::string_view path) {
    const auto open = pattern.find('{');
    if (open == std::string_view::npos)
        return pattern == path ? std::optional{std::string_view{}} : std::nullopt;
    const auto before = pattern.substr(0, open);
    const auto after = pattern.substr(pattern.find('}') + 1);
    if (path.size() <= before.size() + after.size() || !path.starts_with(before) || !path.ends_with(after))
        return std::nullopt;
    const auto parameter = path.substr(before.size(), path.size() - before.size() - after.size());
    return parameter.find('/') == std::string_view::npos ? std::optional{parameter} : std::nullopt;
}

std::string_view parameter_name(std::string_view pattern) {
    const auto open = pattern.find('{');
    return open == std::string_view::npos ? std::string_view{}
                                          : pattern.substr(open + 1, pattern.find('}') - open - 1);
}

}  // namespace seckill::http
