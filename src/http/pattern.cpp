#include "http/pattern.hpp"

#include <algorithm>

namespace seckill::http {

std::optional<Parameters> match(std::string_view pattern, std::string_view path) {
    Parameters parameters;
    for (auto& parameter : parameters) {
        const auto open = pattern.find('{');
        if (open == std::string_view::npos) break;
        if (!path.starts_with(pattern.substr(0, open))) return std::nullopt;
        const auto end = std::min(path.find('/', open), path.size());
        parameter = path.substr(open, end - open);
        if (parameter.empty()) return std::nullopt;
        path.remove_prefix(end);
        pattern.remove_prefix(pattern.find('}') + 1);
    }
    return pattern == path ? std::optional{parameters} : std::nullopt;
}

std::string_view parameter_name(std::string_view pattern) {
    const auto open = pattern.find('{');
    return open == std::string_view::npos ? std::string_view{}
                                          : pattern.substr(open + 1, pattern.find('}') - open - 1);
}

}  // namespace seckill::http
