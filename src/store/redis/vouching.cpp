#include "store/redis/vouching.hpp"

#include <algorithm>
#include <array>

#include "store_lua.hpp"

namespace seckill {
namespace {

constexpr std::chrono::milliseconds time_to_confirm{250};
/// After this long the master's own figures show a replica that is frozen.
constexpr std::chrono::seconds lag_shows_after{4};

}  // namespace

const Explanation& explain(Doubt doubt) {
    static constexpr std::array<Explanation, 8> explanations{{
        {"vouched", "Redis syncs every write, and its replicas confirm", ""},
        {"history_hidden",
         "Redis does not tell its replication id, so a restart or failover would go unnoticed",
         "let this user run INFO on a real Redis, not on a proxy; until then nothing is sold"},
        {"unsynced", "Redis does not sync every write",
         "if you can, set appendonly yes, appendfsync always and no-appendfsync-on-rewrite no, in its "
         "settings file too; if not, nothing needs to change"},
        {"settings_hidden", "Redis does not tell whether it syncs every write",
         "if you can, let this user run CONFIG GET; a hosted Redis that forbids it needs no change"},
        {"evicts", "Redis evicts keys when it is full",
         "set maxmemory-policy noeviction, which a hosted Redis has among its parameters"},
        {"replicas_uncounted", "Redis has or lately had replicas, and no sentinel or cluster says how many",
         "name the sentinels or the cluster in redis.url and let this user ask them; for a single address, "
         "set redis.replicas to their number, or DEL seckill:replicas_seen if it has none any more"},
        {"hmdp_format", "Redis has replicas, and hmdp's messages cannot say which wins those lack",
         "set rabbitmq.format = \"batch\" once the Java app stores no more orders"},
        {"replica_away", "a replica is away or lags",
         "bring it back; if it is gone for good, run SENTINEL RESET or CLUSTER FORGET, or for a single "
         "address lower redis.replicas and DEL seckill:replicas_seen"},
    }};
    return explanations.at(static_cast<std::size_t>(doubt));
}

std::string_view when_wins_are_told(Doubt doubt) {
    return doubt == Doubt::none ? "at_once" : doubt == Doubt::history_hidden ? "never" : "when_stored";
}

Vouching::Assessment Vouching::assess(const redis::ServerFacts* facts, redis::Topology topology,
                                      Clock::time_point now) const {
    using enum Doubt;
    if (facts == nullptr || facts->history.empty()) return {history_hidden};
    const auto replicas = count_replicas(*facts, topology);
    const int in_step = now < seen_->replicas_lag_until.load() ? 0 : facts->replicas_keeping_up;
    // A new replica must not stand in for one that is known to be down.
    const bool any_is_down = facts->replicas_alive < facts->replicas_listed;
    const auto doubt = facts->persistence == redis::Persistence::unsynced  ? unsynced
                       : facts->persistence == redis::Persistence::unknown ? settings_hidden
                       : facts->evicts                                     ? evicts
                       : !replicas                                         ? replicas_uncounted
                       : *replicas > 0 && options_.hmdp_format             ? hmdp_format
                       : in_step < *replicas || any_is_down                ? replica_away
                                                                           : none;
    return {doubt, {in_step, time_to_confirm}};
}

Doubt Vouching::doubt_about(std::span<const redis::ServerFacts> masters, redis::Topology topology,
                            Clock::time_point now) const {
    auto first = Doubt::none;
    for (const auto& master : masters) {
        const auto doubt = assess(&master, topology, now).doubt;
        if (first == Doubt::none || (doubt != Doubt::none && doubt < first)) first = doubt;
    }
    return first;
}

void Vouching::note_missed_confirmation(Clock::time_point now) const {
    seen_->replicas_lag_until = now + lag_shows_after;
}

redis::Request Vouching::ask_for_replicas_seen(const redis::ServerFacts& facts, redis::Topology topology,
                                               Clock::time_point now) const {
    static const redis::Script script{lua::replicas_seen_lua};
    redis::Request request;
    if (topology == redis::Topology::single && !facts.history.empty() && now >= seen_->ask_again_at.load())
        request.call(script, {"seckill:replicas_seen"}, facts.replicas_online);
    return request;
}

void Vouching::note_replicas_seen(const redis::Replies& replies, Clock::time_point now) const {
    if (replies.empty() || replies.front().failed()) return;
    seen_->most_replicas = static_cast<int>(replies.front().integer());
    seen_->ask_again_at = now + std::chrono::milliseconds{400};
}

/// A master does not count a replica that it is cut off from, so its word can only raise the number.
std::optional<int> Vouching::count_replicas(const redis::ServerFacts& facts, redis::Topology topology) const {
    const int least = std::max(options_.replicas.value_or(0), facts.replicas_connected);
    if (topology != redis::Topology::single)
        return facts.replicas_listed ? std::optional{std::max(least, *facts.replicas_listed)} : std::nullopt;
    const int seen = seen_->most_replicas;
    const bool has_had_replicas = facts.replicates || seen > 0;
    if (seen < 0 || (has_had_replicas && options_.replicas.value_or(0) == 0)) return std::nullopt;
    return std::max(least, seen);
}

}  // namespace seckill
