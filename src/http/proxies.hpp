#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "http/message.hpp"

namespace seckill::http {

/// The proxies whose `X-Forwarded-For` is believed.
class TrustedProxies {
public:
    TrustedProxies() = default;
    /// Addresses or CIDR ranges. Throws std::invalid_argument.
    explicit TrustedProxies(const std::vector<std::string>& ranges);

    /// A key for the client's address: the nearest hop that is not a trusted proxy. IPv6 counts by its /64,
    /// because one household has that many.
    [[nodiscard]] std::uint64_t client_of(const Request& request) const;

private:
    struct Range {
        IpAddress base{};
        std::int64_t bits = 128;
    };

    [[nodiscard]] bool trusts(const IpAddress& address) const;

    std::vector<Range> ranges_;
};

}  // namespace seckill::http
