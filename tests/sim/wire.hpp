#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <seckill/redis/server_facts.hpp>

#include "base/time.hpp"

// Every call that the product makes to a store passes through here.
namespace seckill::sim {

enum class Store : std::uint8_t { redis, mysql };

enum class Fate : std::uint8_t { answered, fails_before_effect, fails_after_effect };

struct Wire {
    /// Called before each call. It may let other actors step first, or throw to kill the caller.
    std::function<Fate(Store)> before_call;
    /// What MySQL's NOW() says.
    std::function<Instant()> mysql_time;
    std::function<std::int64_t()> queued_messages;
    /// The real Redis has neither a disk nor a replica. This makes it tell of those that it is meant to have.
    std::function<void(redis::ServerFacts&)> describe_redis;
    /// Stands for WAIT, on a connection to the server with that history.
    std::function<bool(const std::string& history)> replicate;

    /// While some connection is in a transaction, another actor would wait for its locks for ever.
    [[nodiscard]] static bool a_transaction_is_open();
    /// As a failover does, to all but the one that was used last. Each learns of it at its next call.
    static void break_connections();
};

inline Wire wire;

}  // namespace seckill::sim
