#include "base/server_url.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <boost/url/authority_view.hpp>
#include <boost/url/pct_string_view.hpp>

#include "base/invalid.hpp"
#include "base/text.hpp"

namespace seckill {
namespace {

std::string percent_decoded(std::string_view text, const ServerUrl::Kind& kind) {
    const auto encoded = boost::urls::make_pct_string_view(text);
    if (!encoded) throw Invalid{kind.setting, "has a stray %; write that sign as %25"};
    return encoded->decode();
}

ServerUrl::Host parse_host(std::string_view text, std::uint16_t default_port, const ServerUrl::Kind& kind) {
    const auto authority = boost::urls::parse_authority(trim(text));
    if (!authority || authority->host().empty())
        throw Invalid{kind.setting, "has a missing or malformed host or port"};
    // Boost.URL's port_number() wraps around past 65535.
    const auto port = authority->has_port() ? parse_integer(authority->port()).value_or(0) : default_port;
    if (port < 1 || port > 65'535) throw Invalid{kind.setting, "has a port that is not from 1 to 65535"};
    return {.name = authority->host_address(), .port = static_cast<std::uint16_t>(port)};
}

}  // namespace

ServerUrl parse_server_url(std::string_view url, const ServerUrl::Kind& kind) {
    ServerUrl result;
    url = trim(url);
    result.tls = url.starts_with(fmt::format("{}s://", kind.scheme));
    if (!result.tls && !url.starts_with(fmt::format("{}://", kind.scheme))) {
        throw Invalid{kind.setting, fmt::format("must start with {0}:// or, for TLS, {0}s://", kind.scheme)};
    }
    url.remove_prefix(url.find("://") + 3);

    // The last @, so that a password needs no escaping but for its % signs.
    if (const auto at = url.rfind('@'); at != std::string_view::npos) {
        const auto colon = std::min(url.find(':'), at);
        result.user = percent_decoded(url.substr(0, colon), kind);
        if (colon < at) result.password = percent_decoded(url.substr(colon + 1, at - colon - 1), kind);
        url.remove_prefix(at + 1);
    }
    if (url.find('?') != std::string_view::npos) throw Invalid{kind.setting, "takes no ?options"};
    if (const auto slash = url.find('/'); slash != std::string_view::npos) {
        result.path = percent_decoded(url.substr(slash + 1), kind);
        url = url.substr(0, slash);
    }
    for (std::size_t start = 0; start <= url.size();) {
        const auto end = std::min(url.find(',', start), url.size());
        result.hosts.push_back(
            parse_host(url.substr(start, end - start), result.tls ? kind.tls_port : kind.port, kind));
        start = end + 1;
    }
    return result;
}

}  // namespace seckill
