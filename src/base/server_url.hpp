#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace seckill {

/// `scheme://user:password@host:port,host:port/path`, where an `s` after the scheme asks for TLS.
struct ServerUrl {
    struct Host {
        std::string name;
        std::uint16_t port = 0;
    };
    struct Kind {
        std::string_view setting;
        std::string_view scheme;
        std::uint16_t port = 0;
        std::uint16_t tls_port = 0;
    };

    std::vector<Host> hosts;
    std::string user;
    std::string password;
    /// Decoded, without its first slash.
    std::string path;
    bool tls = false;
};

/// Throws `Invalid`, whose text never repeats the URL.
ServerUrl parse_server_url(std::string_view url, const ServerUrl::Kind& kind);

}  // namespace seckill
