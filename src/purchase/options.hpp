#pragma once

#include <chrono>
#include <cstddef>
#include <memory>

#include "base/reloadable.hpp"
#include "login/options.hpp"
#include "purchase/id_pool.hpp"
#include "store/redis/connection.hpp"

namespace seckill::purchase {

struct Options {
    RedisOptions redis;
    /// This must be `line::admit_by_rules_script()`. It is passed in because the line builds on this folder.
    const redis::Script* rules_script = nullptr;
    /// Outbox entries of one sale, past which a would-be winner hears `busy`.
    Tunable<std::int64_t> backlog = 100'000;
    /// Wins a second in one sale, over all gateways. 0: no limit.
    Tunable<double> sale_rate = 0;
    IdCounter id_counter;
    std::chrono::milliseconds session_ttl = std::chrono::minutes{30};
    std::shared_ptr<login::Verifier> verifier;
    /// Requests that one event loop may have waiting.
    Tunable<std::size_t> max_waiting = 20'000;
};

}  // namespace seckill::purchase
