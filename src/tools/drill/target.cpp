#include "tools/drill/target.hpp"

#include <fmt/format.h>

#include <boost/url/parse.hpp>

#include "base/text.hpp"
#include "cli/command.hpp"

namespace seckill::cli::drill {
namespace {

/// Boost.URL's own number wraps round past 65535.
bool is_port(std::string_view digits) {
    const auto number = parse_integer(digits).value_or(0);
    return number >= 1 && number <= UINT16_MAX;
}

}  // namespace

Target parse_target(std::string_view url, std::string_view option) {
    const bool has_scheme = url.find("://") != std::string_view::npos;
    const std::string whole = fmt::format("{}{}", has_scheme ? "" : "http://", trim(url));
    const auto parsed = boost::urls::parse_uri(whole);
    const bool tls = parsed && parsed->scheme_id() == boost::urls::scheme::https;
    if (!parsed || (!tls && parsed->scheme_id() != boost::urls::scheme::http) ||
        parsed->encoded_host().empty() || (parsed->has_port() && !is_port(parsed->port())) ||
        parsed->has_userinfo() || parsed->has_query()) {
        throw UsageError{
            fmt::format("{} must be like http://127.0.0.1:8081 or https://shop.example/api", option)};
    }

    Target target{.host = parsed->host_address(),
                  .port = parsed->has_port() ? std::string{parsed->port()} : std::string{tls ? "443" : "80"},
                  .authority = std::string{parsed->encoded_host_and_port()},
                  .prefix = std::string{parsed->encoded_path()},
                  .tls = tls};
    while (target.prefix.ends_with('/')) target.prefix.pop_back();
    return target;
}

}  // namespace seckill::cli::drill
