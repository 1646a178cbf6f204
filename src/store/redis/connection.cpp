#include "store/redis/connection.hpp"

namespace seckill {

void note_health(const redis::Reply& reply) {
    if (reply.failed() && reply.error().fault != redis::Fault::server) {
        redis_link.down(reply.error().message);
    } else {
        redis_link.up();
    }
}

Redis::Redis(RedisOptions options, const Environment& environment)
    : options_{std::move(options)},
      environment_{environment},
      keys_{options_.redis.topology},
      client_{options_.redis} {}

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

void Redis::exchange_replicas_seen(const redis::ServerFacts& facts) {
    const auto& vouching = options_.vouching;
    const auto now = environment_.steady_now();
    vouching.note_replicas_seen(
        try_execute(vouching.ask_for_replicas_seen(facts, options_.redis.topology, now)), now);
}

Vouching::Assessment Redis::assess(redis::Origin origin) {
    if (const auto* const facts = client_.facts(origin)) exchange_replicas_seen(*facts);
    return options_.vouching.assess(client_.facts(origin), options_.redis.topology,
                                    environment_.steady_now());
}

bool Redis::vouches(redis::Origin origin) {
    const auto [doubt, replication] = assess(origin);
    return doubt == Doubt::none && confirm(origin, replication);
}

void Redis::await_replicas(redis::Origin origin) {
    confirm(origin, assess(origin).replication);
}

bool Redis::confirm(redis::Origin origin, redis::Replication replication) {
    const bool confirmed = client_.replicated(origin, replication);
    if (!confirmed) options_.vouching.note_missed_confirmation(environment_.steady_now());
    return confirmed;
}

std::string Redis::history_of(const redis::Reply& reply) {
    const auto* const facts = client_.facts(reply.origin());
    return facts != nullptr ? facts->history : "";
}

std::vector<redis::ServerFacts> Redis::survey() {
    auto masters = client_.survey();
    if (masters.empty()) throw redis::Exception{{.message = "a Redis master does not answer"}};
    exchange_replicas_seen(masters.front());
    return masters;
}

Doubt Redis::doubt_about(std::span<const redis::ServerFacts> masters) const {
    return options_.vouching.doubt_about(masters, options_.redis.topology, environment_.steady_now());
}

void Redis::for_each_master(const std::function<void(const redis::Address&, redis::BlockingClient&)>& visit) {
    for (const auto& address : client_.masters()) {
        auto direct = options_.redis;
        direct.topology = redis::Topology::single;
        direct.addresses = {address};
        direct.curiosity = redis::Curiosity::none;
        redis::BlockingClient client{direct};
        visit(address, client);
    }
}

}  // namespace seckill
