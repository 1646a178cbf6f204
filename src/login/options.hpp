#pragma once

#include <chrono>
#include <cstddef>
#include <memory>

#include <seckill/redis/options.hpp>

#include "base/reloadable.hpp"

namespace seckill::login {

class Verifier;

/// What one event loop needs to tell who holds a token.
struct Options {
    redis::Options redis;
    std::chrono::milliseconds session_ttl{};
    std::shared_ptr<Verifier> verifier;
    /// How many requests the loop may have waiting. Tokens that are slow to check get only a share of that.
    Tunable<std::size_t> max_waiting;
};

}  // namespace seckill::login
