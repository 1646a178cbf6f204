#pragma once

#include <functional>
#include <memory>
#include <span>

#include <seckill/redis/blocking.hpp>
#include <seckill/redis/request.hpp>

#include "base/environment.hpp"
#include "base/metrics.hpp"
#include "store/redis/keys.hpp"
#include "store/redis/vouching.hpp"

namespace seckill {

struct RedisOptions {
    redis::Options redis;
    Vouching vouching;
};

inline metrics::Link redis_link{"redis"};

/// Tells the metrics whether Redis answered.
void note_health(const redis::Reply& reply);

/// Redis for a thread that may block. Failures are thrown as `redis::Exception`.
class Redis {
public:
    explicit Redis(RedisOptions options, const Environment& environment = this_machine());

    [[nodiscard]] const Keys& keys() const { return keys_; }
    [[nodiscard]] const RedisOptions& options() const { return options_; }

    /// Leaves each command's failure in its reply.
    redis::Replies try_execute(redis::Request request);
    redis::Replies execute(redis::Request request);

    template <typename... Arguments>
    redis::Reply run(std::string_view name, std::string_view key, const Arguments&... arguments) {
        redis::Request request;
        request.add(name, key, arguments...);
        return std::move(execute(std::move(request)).front());
    }

    template <typename... Arguments>
    redis::Reply call(const redis::Script& script, const std::vector<std::string>& keys,
                      const Arguments&... arguments) {
        redis::Request request;
        request.call(script, keys, arguments...);
        return std::move(execute(std::move(request)).front());
    }

    /// Whether all that this connection has written or read would outlive a crash or a failover.
    [[nodiscard]] bool vouches(redis::Origin origin);
    /// Waits until the replicas that keep up have all of that.
    void await_replicas(redis::Origin origin);
    /// Of the server that gave a reply. Empty if that is not known.
    [[nodiscard]] std::string history_of(const redis::Reply& reply);

    /// The facts of every master. Throws if one does not answer.
    std::vector<redis::ServerFacts> survey();
    [[nodiscard]] Doubt doubt_about(std::span<const redis::ServerFacts> masters) const;

    /// Visits each master through a connection of its own.
    void for_each_master(const std::function<void(const redis::Address&, redis::BlockingClient&)>& visit);

private:
    void exchange_replicas_seen(const redis::ServerFacts& facts);
    Vouching::Assessment assess(redis::Origin origin);
    bool confirm(redis::Origin origin, redis::Replication replication);

    RedisOptions options_;
    const Environment& environment_;
    Keys keys_;
    redis::BlockingClient client_;
};

}  // namespace seckill
