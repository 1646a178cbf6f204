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

}  // namespace seckill
