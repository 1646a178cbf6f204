#include <algorithm>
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

/// The calls go one by one, so that each server behind a proxy gets to ask for the script's source.
void write_keys(Redis& redis, const std::vector<std::string>& keys) {
    static const redis::Script script{lua::write_lua};
    for (const auto& key : keys) redis.call(script, {key});
}

/// Without WAIT nothing is at risk, but replicas could never confirm a win. This asks for none of them.
void try_waiting(Report& report, Redis& redis) {
    const auto masters = redis.survey();
    if (std::ranges::none_of(masters, &redis::ServerFacts::replicas_connected)) return;
    const auto reply = redis.try_execute(redis::Request{}.add_keyless("WAIT", 0, 1)).front();
    if (reply.failed()) {
        report.findings.push_back(
            {.subject = report.subject,
             .check = "wait",
             .detail = "winners are told when their order is stored: " + reply.error().message,
             .advice = "let this user run WAIT"});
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
        const bool wrote = report.expect_success("script", "a script wrote", never_undersold,
                                                 "let this user run scripts and their commands on keys "
                                                 "seckill:*, and mend what keeps Redis from writing",
                                                 [&] { write_keys(redis, keys); });

        if (wrote && redis.options().redis.topology != redis::Topology::cluster) {
            report.expect_success(
                "proxy", "a script sees every key", never_undersold,
                "point redis.url at one Redis, or at a real cluster with redis+cluster://: a "
                "proxy that shards splits the keys of a sale",
                [&] { require_one_server(redis, keys); });
        }
        if (wrote) try_waiting(report, redis);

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
