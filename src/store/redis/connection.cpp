#include "store/redis/connection.hpp"

#include <fmt/core.h>

namespace seckill {

void note_health(const redis::Reply& reply) {
    if (reply.failed() && reply.error().fault != redis::Fault::server) {
        redis_link.down(reply.error().message);
    } else {
        redis_link.up();
    }
}

Redis::Redis(RedisOptions options)
    : options_{std::move(options)}, keys_{options_.redis.topology}, client_{options_.redis} {}

redis::Replies Redis::try_execute(redis::Request request) {
    if (request.empty()) return {};
    auto replies = client_.execute(std::move(request));
    note_health(replies.front());
    return replies;
}

redis::Replies Redis::execute(redis::Request request) {
    auto replies = try_execute(std::move(request));
    for (const auto& reply : replies) reply.check();
    return replies;
}

bool Redis::replicated(redis::Origin origin) {
    return client_.replicated(origin, options_.replication);
}

void Redis::require_replicas(const redis::Reply& reply) {
    if (replicated(reply.origin())) return;
    throw redis::Exception{
        {.fault = redis::Fault::unconfirmed,
         .message = fmt::format("fewer than {} Redis replicas answered", options_.replication.replicas)}};
}

void Redis::for_each_master(const std::function<void(const redis::Address&, redis::BlockingClient&)>& visit) {
    for (const auto& address : client_.masters()) {
        auto direct = options_.redis;
        direct.topology = redis::Topology::single;
        direct.addresses = {address};
        redis::BlockingClient client{direct};
        visit(address, client);
    }
}

}  // namespace seckill
