#pragma once

#include <chrono>
#include <cstddef>
#include <string>

#include "purchase/id_pool.hpp"
#include "store/redis/connection.hpp"

namespace seckill::purchase {

struct Options {
    RedisOptions redis;
    /// Outbox entries of one sale, past which a would-be winner hears `busy`.
    std::int64_t backlog = 100'000;
    /// Wins a second in one sale, over all gateways. 0: no limit.
    double sale_rate = 0;
    IdCounter id_counter;
    std::chrono::milliseconds session_ttl = std::chrono::minutes{30};
    /// Empty: no JWT is accepted.
    std::string jwt_secret;
    /// Requests that one event loop may have waiting.
    std::size_t max_waiting = 20'000;
};

}  // namespace seckill::purchase
