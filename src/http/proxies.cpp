#include "http/proxies.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <stdexcept>

#include "base/text.hpp"

namespace seckill::http {
namespace {

constexpr IpAddress ipv4_prefix{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF};

std::optional<IpAddress> parse_ip(std::string_view text) {
    // Some proxies add the client's port.
    if (text.starts_with('[')) text = text.substr(1, text.find(']') - 1);
    if (std::ranges::count(text, ':') == 1) text = text.substr(0, text.find(':'));
    const std::string terminated{text};
    auto address = ipv4_prefix;
    if (inet_pton(AF_INET, terminated.c_str(), &address[12]) == 1) return address;
    if (inet_pton(AF_INET6, terminated.c_str(), address.data()) == 1) return address;
    return std::nullopt;
}

bool share_prefix(const IpAddress& left, const IpAddress& right, std::int64_t bits) {
    const auto whole = bits / 8;
    if (!std::equal(left.begin(), left.begin() + whole, right.begin())) return false;
    return bits % 8 == 0 || (left[whole] ^ right[whole]) >> (8 - bits % 8) == 0;
}

}  // namespace

TrustedProxies::TrustedProxies(const std::vector<std::string>& ranges) {
    for (const std::string_view range : ranges) {
        const auto slash = range.find('/');
        const auto base = parse_ip(range.substr(0, slash));
        const std::int64_t width = range.find(':') == std::string_view::npos ? 32 : 128;
        const auto bits =
            slash == std::string_view::npos ? width : parse_integer(range.substr(slash + 1)).value_or(-1);
        if (!base || bits < 0 || bits > width) {
            throw std::invalid_argument{"http.trusted_proxies: \"" + printable(range) +
                                        "\" is not an address or a CIDR range"};
        }
        ranges_.push_back({*base, bits + 128 - width});
    }
}

std::uint64_t TrustedProxies::client_of(const Request& request) const {
    auto address = request.peer;
    for (std::string_view hops = request.forwarded_for; !hops.empty() && trusts(address);) {
        const auto comma = hops.rfind(',');
        const auto hop = parse_ip(trim(hops.substr(comma + 1)));
        if (!hop) break;
        address = *hop;
        hops = hops.substr(0, comma == std::string_view::npos ? 0 : comma);
    }
    std::uint64_t key = 0;
    std::memcpy(&key, &address[share_prefix(address, ipv4_prefix, 96) ? 8 : 0], sizeof key);
    return __builtin_bswap64(key);
}

bool TrustedProxies::trusts(const IpAddress& address) const {
    return std::ranges::any_of(
        ranges_, [&](const Range& range) { return share_prefix(address, range.base, range.bits); });
}

}  // namespace seckill::http
