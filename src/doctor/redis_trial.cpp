#include <set>
#include <stdexcept>

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "doctor/doctor.hpp"
#include "doctor_lua.hpp"
#include "hmdp/wins.hpp"

namespace seckill::doctor {
namespace {

/// So many that they reach every master, and that a proxy all but never sends them to one server.
std::vector<std::string> trial_keys(Redis& redis) {
    constexpr int keys_for_each_master = 24;
    std::vector<std::string> keys;
    redis.for_each_master([&](const redis::Address&, redis::BlockingClient&) {
        for (int count = 0; count < keys_for_each_master; ++count)
            keys.push_back("seckill:doctor:" + random_hex(8));
    });
    return keys;
}

/// Returns the connections that wrote. The calls go one by one, so that each server behind a proxy gets to
/// ask for the script's source.
std::set<redis::Origin> write_keys(Redis& redis, const std::vector<std::string>& keys) {
    static const redis::Script script{lua::write_lua};
    std::set<redis::Origin> connections;
    for (const auto& key : keys) connections.insert(redis.call(script, {key}).origin());
    return connections;
}

void require_replicas(Redis& redis, const std::set<redis::Origin>& connections) {
    // This asks for nothing, but shows why if the command itself is refused.
    redis::Request request;
    request.add_keyless("WAIT", 0, 1);
    redis.execute(std::move(request));
    for (const auto connection : connections) {
        if (!redis.replicated(connection))
            throw std::runtime_error{"too few replicas confirmed a write in time"};
    }
}

void require_one_server(Redis& redis, const std::vector<std::string>& keys) {
    static const redis::Script script{lua::count_lua};
    const auto found = redis.call(script, keys).integer();
    if (found != std::ssize(keys))
        throw std::runtime_error{
            fmt::format("a script sees {} of {} keys that were just written", found, keys.size())};
}

}  // namespace

std::vector<Finding> try_redis(Stores& stores) {
    return report_on("redis", never_undersold, [&](Report& report) {
        auto& redis = stores.redis;
        const auto keys = trial_keys(redis);
        std::set<redis::Origin> connections;
        const bool wrote = report.expect_success("script", "a script wrote", never_undersold,
                                                 "let this user run scripts and their commands on keys "
                                                 "seckill:*, and mend what keeps Redis from writing",
                                                 [&] { connections = write_keys(redis, keys); });

        if (wrote && redis.options().redis.topology != redis::Topology::cluster) {
            report.expect_success(
                "proxy", "a script sees every key", never_undersold,
                "point redis.url at one Redis, or at a real cluster with redis+cluster://: a "
                "proxy that shards splits the keys of a sale",
                [&] { require_one_server(redis, keys); });
        }
        if (wrote && redis.options().replication.replicas > 0) {
            report.expect_success(
                "wait", "the replicas confirmed a write", never_undersold,
                "allow WAIT and bring the replicas back, or lower redis.replicas: no win can be confirmed",
                [&] { require_replicas(redis, connections); });
        }

        if (const auto sale =
                wrote && !stores.policy.beside_hmdp ? hmdp::noted_unannounced_sale(redis) : std::nullopt) {
            report.expect(
                false, "shared",
                fmt::format("within the last hour, sale {} had winners that seckill did not admit", *sale),
                yes_means_yes, "set shop.shared = true while hmdp takes purchases");
        }
        redis::Request removal;
        for (const auto& key : keys) removal.add("DEL", key);
        redis.try_execute(std::move(removal));  // What is left expires.
    });
}

}  // namespace seckill::doctor
