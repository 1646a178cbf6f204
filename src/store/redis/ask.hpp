#pragma once

#include <seckill/redis/client.hpp>

#include "base/task.hpp"
#include "store/redis/connection.hpp"

namespace seckill {

/// Redis for a `Task` on an event loop.
inline Task<redis::Replies> ask(redis::Client& client, redis::Request request) {
    Awaited<redis::Replies> replies;
    client.send(std::move(request),
                [&replies](redis::Replies arrived) { replies.deliver(std::move(arrived)); });
    co_return co_await replies;
}

/// As `Redis::vouches`.
inline Task<bool> vouches(redis::Client& client, const RedisOptions& options, redis::Origin origin) {
    const auto [doubt, replication] =
        options.vouching.assess(client.facts(origin), options.redis.topology, Clock::now());
    if (doubt != Doubt::none || replication.replicas == 0) co_return doubt == Doubt::none;
    Awaited<bool> answer;
    client.confirm(origin, replication, [&answer](bool confirmed) { answer.deliver(confirmed); });
    const bool confirmed = co_await answer;
    if (!confirmed) options.vouching.note_missed_confirmation(Clock::now());
    co_return confirmed;
}

}  // namespace seckill
