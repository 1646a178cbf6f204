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
        report.pass(phrase("wait", "副本确认"),
                    phrase("winners are told when their order is stored: {}",
                           "抢到的买家在订单入库后得到通知：{}", reply.error().message),
                    phrase("let this user run WAIT", "请允许此用户执行 WAIT"));
    }
}

void try_one_server(Report& report, Redis& redis, const std::vector<std::string>& keys) {
    static const redis::Script script{lua::count_lua};
    auto detail = phrase("a script sees every key", "脚本能看到所有键");
    std::int64_t found = 0;
    try {
        found = redis.call(script, keys).integer();
        if (found != std::ssize(keys)) {
            detail = phrase("a script sees {} of {} keys that were just written",
                            "刚写入的 {1} 个键中，脚本只能看到 {0} 个", found, keys.size());
        }
    } catch (const std::exception& error) {
        detail = verbatim(error.what());
    }
    report.expect(found == std::ssize(keys), phrase("proxy", "代理"), detail, never_undersold,
                  phrase("point redis.url at one Redis, or at a real cluster with redis+cluster://: a proxy "
                         "that shards splits the keys of a sale",
                         "请将 redis.url 指向单个 Redis，或用 redis+cluster:// "
                         "指向真正的集群：分片代理会把一个活动的键拆散"));
}

}  // namespace

std::vector<Finding> try_redis(Stores& stores) {
    return report_on("redis", never_undersold, [&](Report& report) {
        auto& redis = stores.redis;
        const auto keys = trial_keys(redis);
        const bool wrote = report.expect_success(
            phrase("script", "脚本"), phrase("a script wrote", "脚本写入成功"), never_undersold,
            phrase("let this user run scripts and their commands on keys seckill:*, and mend what keeps "
                   "Redis from writing",
                   "请允许此用户对 seckill:* 键执行脚本及其中的命令，并排除 Redis 无法写入的原因"),
            [&] { write_keys(redis, keys); });

        if (wrote && redis.options().redis.topology != redis::Topology::cluster)
            try_one_server(report, redis, keys);
        if (wrote) try_waiting(report, redis);

        if (const auto sale =
                wrote && !stores.policy.beside_hmdp ? hmdp::noted_unannounced_sale(redis) : std::nullopt) {
            report.expect(false, phrase("shared", "与 hmdp 共用"),
                          phrase("within the last hour, sale {} had winners that seckill did not admit",
                                 "最近一小时内，活动 {} 有未经 seckill 放行的买家抢到", *sale),
                          yes_means_yes,
                          phrase("set shop.shared = true while hmdp takes purchases",
                                 "hmdp 仍在接单时，请设置 shop.shared = true"));
        }
        redis::Request removal;
        for (const auto& key : keys) removal.add("DEL", key);
        redis.try_execute(std::move(removal));  // What is left expires.
    });
}

}  // namespace seckill::doctor
