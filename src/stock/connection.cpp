#include "stock/connection.hpp"

#include <fmt/core.h>

#include "metrics/metrics.hpp"

namespace seckill::stock {

void note_health(const redis::Reply& reply) {
    if (reply.failed() && reply.error().fault != redis::Fault::server) {
        metrics::all().redis.down(reply.error().message);
    } else {
        metrics::all().redis.up();
    }
}

Connection::Connection(Options options)
    : options_{std::move(options)}, keys_{options_.redis.topology}, client_{options_.redis} {}

redis::Replies Connection::try_execute(redis::Request request) {
    if (request.empty()) return {};
    auto replies = client_.execute(std::move(request));
    note_health(replies.front());
    return replies;
}

redis::Replies Connection::execute(redis::Request request) {
    auto replies = try_execute(std::move(request));
    for (const auto& reply : replies) reply.check();
    return replies;
}

bool Connection::replicated(redis::Origin origin) {
    return client_.replicated(origin, options_.replication);
}

void Connection::require_replicas(const redis::Reply& reply) {
    if (replicated(reply.origin())) return;
    throw redis::Exception{
        {.fault = redis::Fault::unconfirmed,
         .message = fmt::format("fewer than {} Redis replicas answered", options_.replication.replicas)}};
}

void Connection::for_each_master(
    const std::function<void(const redis::Address&, redis::BlockingClient&)>& visit) {
    for (const auto& address : client_.masters()) {
        auto direct = options_.redis;
        direct.topology = redis::Topology::single;
        direct.addresses = {address};
        redis::BlockingClient client{direct};
        visit(address, client);
    }
}

}  // namespace seckill::stock
