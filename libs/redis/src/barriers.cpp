#include "barriers.hpp"

#include <algorithm>

namespace seckill::redis {
namespace {

/// Reaches the replicas as two writes and leaves nothing behind, even at maxmemory.
constexpr std::string_view barrier_script =
    "#!lua flags=allow-oom\nredis.call('SET', KEYS[1], '') return redis.call('DEL', KEYS[1])";

/// How many slots that turn out to be moving are tried before giving up.
constexpr int most_barrier_keys = 4;

}  // namespace

void Barriers::confirm(Origin origin, Replication replication, std::function<void(bool)> done) {
    const auto answer_at_once = [&](bool replicated) {
        asio::post(context_->executor, [done = std::move(done), replicated] { done(replicated); });
    };
    if (replication.replicas == auto_replicas) {
        const ServerFacts* facts = router_->facts(origin);
        if (facts == nullptr || !facts->refusal.empty() ||
            (context_->options.topology != Topology::single && !facts->replicas_alive))
            return answer_at_once(false);
        replication.replicas = facts->promotable_replicas();
    }
    Connection* connection = router_->find(origin);
    if (replication.replicas <= 0 || connection == nullptr) return answer_at_once(replication.replicas <= 0);
    // To WAIT, 0 means for ever.
    replication.timeout = std::max(replication.timeout, std::chrono::milliseconds{1});

    auto barrier = std::ranges::find_if(in_flight_, [&](const Barrier& other) {
        return other.origin == origin && other.replication.replicas == replication.replicas &&
               other.replication.timeout == replication.timeout;
    });
    if (barrier == in_flight_.end()) {
        barrier = in_flight_.insert(barrier, {.origin = origin, .replication = replication});
        send(barrier, *connection);
    }
    barrier->waiters.push_back(std::move(done));
}

void Barriers::send(Handle barrier, Connection& connection) {
    const auto [replicas, timeout] = barrier->replication;
    Request request;
    request.add_keyless("EVAL", barrier_script, 1, key_for(connection, barrier->redirections));
    request.add_keyless("WAIT", replicas, timeout.count());
    const auto call = make_call(
        std::move(request),
        [self = shared_from_this(), barrier](const Replies& replies) { self->answered(barrier, replies); });
    // ASKING lets a node that has no slot yet write in the one that it is importing.
    const bool importing = !router_->map().has_master(connection.address());
    connection.submit({.call = call, .index = 0, .asking = importing, .pinned = true});
    connection.submit({.call = call, .index = 1, .pinned = true, .blocks_for = timeout});
    connection.flush();
}

void Barriers::answered(Handle barrier, const Replies& replies) {
    const Reply& write = replies[0];
    if (write.failed() && context_->options.topology == Topology::cluster) {
        const auto refusal = refusal_of(write.error().message);
        Connection* connection = router_->find(barrier->origin);
        if ((refusal == Refusal::moved || refusal == Refusal::ask) && connection != nullptr &&
            ++barrier->redirections < most_barrier_keys) {
            return send(barrier, *connection);
        }
    }
    const auto* count = std::get_if<std::int64_t>(&replies[1].value());
    const bool replicated = !write.failed() && count != nullptr && *count >= barrier->replication.replicas;
    const auto waiters = std::move(barrier->waiters);
    in_flight_.erase(barrier);
    for (const auto& waiter : waiters) waiter(replicated);
}

/// A key that this very node serves, after passing over `skip` such keys.
std::string Barriers::key_for(const Connection& connection, int skip) const {
    std::string prefix = "seckill:barrier:";
    const SlotMap& map = router_->map();
    const auto& masters = map.masters();
    const auto master =
        static_cast<std::size_t>(std::ranges::find(masters, connection.address()) - masters.begin());
    const auto serves = [&](const std::string& key) {
        return master < masters.size() ? map.master_of(key) == master
                                       : slot_of(key) == connection.importing();
    };
    // This many numbers are enough to hit every slot several times.
    for (int number = 0; number < 32 * slot_count; ++number) {
        std::string key = prefix + std::to_string(number);
        if (serves(key) && skip-- == 0) return key;
    }
    return prefix;
}

}  // namespace seckill::redis
