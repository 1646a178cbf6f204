#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <seckill/redis/options.hpp>

namespace seckill::redis {

/// The errors by which a server says that it did not run a command.
enum class Refusal : std::uint8_t {
    none,        ///< Any other error: the command's own.
    no_script,   ///< NOSCRIPT
    moved,       ///< MOVED
    ask,         ///< ASK
    try_again,   ///< TRYAGAIN, LOADING
    not_master,  ///< READONLY, MASTERDOWN
    cluster_down,
    busy,  ///< BUSY, NOREPLICAS: unlikely to pass within a retry.
};

Refusal refusal_of(std::string_view error);

struct Redirect {
    std::uint16_t slot = 0;
    Address address;
};

/// Reads a MOVED or an ASK. One that names no host means that of its `sender`.
std::optional<Redirect> read_redirect(std::string_view error, const Address& sender);

/// The host to connect to for a node that `sender` calls `announced`.
std::string reachable_host(std::string_view announced, const Address& sender);

}  // namespace seckill::redis
