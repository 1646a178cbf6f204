#pragma once

#include <functional>
#include <memory>
#include <span>

#include <seckill/redis/blocking.hpp>
#include <seckill/redis/request.hpp>

#include "base/metrics.hpp"
#include "store/redis/keys.hpp"

namespace seckill {

struct RedisOptions {
    redis::Options redis;
    redis::Replication replication;
};

inline metrics::Link redis_link{"redis"};

/// Tells the metrics whether Redis answered.
void note_health(const redis::Reply& reply);

/// Redis for a thread that may block. Failures are thrown as `redis::Exception`.
class Redis {
public:
    explicit Redis(RedisOptions options);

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

    /// Whether the required replicas have what this reply wrote or read.
    [[nodiscard]] bool replicated(redis::Origin origin);
    void require_replicas(const redis::Reply& reply);

    /// Visits each master through a connection of its own.
    void for_each_master(const std::function<void(const redis::Address&, redis::BlockingClient&)>& visit);

private:
    RedisOptions options_;
    Keys keys_;
    redis::BlockingClient client_;
};

}  // namespace seckill
