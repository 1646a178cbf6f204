#pragma once

#include <cstddef>
#include <deque>
#include <string>

#include "support/port.hpp"
#include "support/redis_server.hpp"

namespace seckill::support {

/// A master, its replicas and their sentinels.
class SentinelGroup {
public:
    struct Shape {
        int replicas = 1;
        int sentinels = 1;
        /// How long a master may be silent before it is replaced. By default only `fail_over` does that.
        int down_after_ms = 60'000;
        std::string password;
        std::string sentinel_password;
    };

    static constexpr const char* name = "shop";

    SentinelGroup() : SentinelGroup{Shape{}} {}
    explicit SentinelGroup(const Shape& shape);

    /// redis+sentinel://.../shop, without the passwords.
    [[nodiscard]] std::string url() const;
    /// The first is the first master.
    RedisServer& server(std::size_t index) { return servers_.at(index); }
    RedisServer& sentinel(std::size_t index) { return sentinels_.at(index); }
    /// According to the first sentinel that answers.
    RedisServer& master();

    /// Has a replica promoted, whether or not the master lives, and returns it.
    RedisServer& fail_over();

private:
    RedisServer& answering_sentinel();

    std::deque<RedisServer> servers_;
    std::deque<RedisServer> sentinels_;
};

/// A Redis Cluster whose masters share the slots evenly, in order.
class RedisCluster {
public:
    struct Shape {
        int masters = 3;
        /// So many of the last masters start without slots.
        int empty_masters = 0;
        /// Replica `i` is node `masters + i` and follows master `i % masters`.
        int replicas = 0;
        /// By default only `promote` replaces a master.
        int node_timeout_ms = 60'000;
        Words arguments;
    };

    RedisCluster() : RedisCluster{Shape{}} {}
    explicit RedisCluster(const Shape& shape);

    /// redis+cluster://..., naming every node.
    [[nodiscard]] std::string url() const;
    RedisServer& node(std::size_t index) { return nodes_.at(index); }
    /// The master that serves `key`.
    RedisServer& owner(const std::string& key);
    /// `prefix` and a number, such that `master` serves it.
    std::string key_on(const RedisServer& master, const std::string& prefix = "key");

    /// Moves the slot of `key` to `target`, at once or in its three steps.
    void move_slot(const std::string& key, RedisServer& target);
    void begin_move(const std::string& key, RedisServer& target);
    void move_key(const std::string& key, RedisServer& target);
    void finish_move(const std::string& key, RedisServer& target);

    /// Makes `replica` a master, whether or not its master lives.
    void promote(RedisServer& replica);

private:
    RedisServer& answering_node();
    std::string slot(const std::string& key);
    /// Has a node tell all others what it is, which gossip would take seconds to do.
    void introduce(std::size_t index);
    void await_agreement();

    std::deque<Port> bus_ports_;
    std::deque<RedisServer> nodes_;
};

}  // namespace seckill::support
