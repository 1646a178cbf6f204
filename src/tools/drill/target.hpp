#pragma once

#include <string>
#include <string_view>

namespace seckill::cli::drill {

/// Where a drill sends its requests: a gateway, or a proxy before some.
struct Target {
    std::string host;
    std::string port;
    std::string authority;  ///< For the Host header.
    std::string prefix;     ///< Such as "/api", or empty.
    bool tls = false;

    [[nodiscard]] std::string url() const { return (tls ? "https://" : "http://") + authority + prefix; }
};

/// Takes `http://host:port/prefix`, `https://...` or `host:port`. Throws a UsageError that names `option`.
Target parse_target(std::string_view url, std::string_view option);

}  // namespace seckill::cli::drill
