#pragma once

#include <string>
#include <string_view>

#include <seckill/redis/options.hpp>
#include <seckill/redis/request.hpp>

namespace seckill::redis {

/// The bytes of one command.
template <typename... Arguments>
std::string encode(std::string_view name, const Arguments&... arguments) {
    return std::string{Request{}.add_keyless(name, arguments...).bytes(0)};
}

/// The bytes of an EVALSHA of `script`, turned into those of an EVAL.
std::string with_source(std::string_view call, const Script& script);

/// host:port
inline std::string name_of(const Address& address) {
    const bool ipv6 = address.host.find(':') != std::string::npos;
    return (ipv6 ? "[" + address.host + "]" : address.host) + ":" + std::to_string(address.port);
}

inline std::string fault_at(const Address& server, const std::string& what) {
    return "Redis at " + name_of(server) + ": " + what;
}

}  // namespace seckill::redis
