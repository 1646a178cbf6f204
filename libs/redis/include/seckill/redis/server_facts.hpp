#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

#include <seckill/redis/options.hpp>

namespace seckill::redis {

/// What a server does with a write before it answers.
enum class Persistence : std::uint8_t {
    unknown,  ///< It has an append-only file, but was not asked for its settings or does not tell them.
    unsynced,
    syncs_every_write,
};

/// What decides whether a server's data outlives a crash or a failover. See `Options::curiosity`.
struct ServerFacts {
    Address address;
    /// Why the server does not tell. Then nothing below is known.
    std::string refusal;
    /// A master's replication id, which is new after every restart and promotion. Data that was checked under
    /// another history may have gone back since. It is empty for a replica.
    std::string history;
    Persistence persistence = Persistence::unknown;
    /// It has a `maxmemory`, and drops keys to stay below that.
    bool evicts = false;

    /// These are the master's own word, which leaves out any replica that it is cut off from.
    int replicas_connected = 0;
    /// Those that are online, and of those, the ones that have acknowledged within two seconds.
    int replicas_online = 0;
    int replicas_keeping_up = 0;
    /// It has or lately had a replica, or was one.
    bool replicates = false;

    /// The word of Sentinel or the cluster: all of this master's replicas, and those that are not agreed to
    /// be down. A single server has neither, and nor has one whose sentinels or cluster do not tell.
    std::optional<int> replicas_listed;
    std::optional<int> replicas_alive;

    /// What `auto_replicas` stands for.
    [[nodiscard]] int promotable_replicas() const {
        return std::max(replicas_online, replicas_alive.value_or(0));
    }
};

}  // namespace seckill::redis
