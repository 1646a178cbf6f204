#pragma once

#include <seckill/redis/client.hpp>

#include "base/task.hpp"

namespace seckill {

/// Redis for a `Task` on an event loop.
inline Task<redis::Replies> ask(redis::Client& client, redis::Request request) {
    Awaited<redis::Replies> replies;
    client.send(std::move(request),
                [&replies](redis::Replies arrived) { replies.deliver(std::move(arrived)); });
    co_return co_await replies;
}

/// Whether enough replicas have all that the connection `origin` has written or read.
inline Task<bool> confirm(redis::Client& client, redis::Origin origin, redis::Replication replication) {
    Awaited<bool> confirmed;
    client.confirm(origin, replication, [&confirmed](bool answer) { confirmed.deliver(answer); });
    co_return co_await confirmed;
}

}  // namespace seckill
