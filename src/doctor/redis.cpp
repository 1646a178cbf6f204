#include <map>
#include <sstream>

#include <fmt/core.h>

#include "base/text.hpp"
#include "doctor/doctor.hpp"

namespace seckill::doctor {
namespace {

/// The fields of INFO, if this user may run it.
using Info = std::map<std::string, std::string, std::less<>>;

Info read_info(redis::BlockingClient& master) {
    redis::Request request;
    request.add_keyless("INFO", "all");
    const auto replies = master.execute(std::move(request));

    Info info;
    std::istringstream lines{replies[0].failed() ? "" : replies[0].text()};
    for (std::string line; std::getline(lines, line);) {
        const auto colon = line.find(':');
        if (colon != std::string::npos) info[line.substr(0, colon)] = trim(line.substr(colon + 1));
    }
    return info;
}

redis::Reply run_keyless(redis::BlockingClient& master, std::string_view command) {
    redis::Request request;
    request.add_keyless(command);
    return std::move(master.execute(std::move(request)).front());
}

/// False if the server answers, but not with its time. Proxies refuse commands without a key, or hang up.
bool examine_clock(Report& report, redis::BlockingClient& master) {
    run_keyless(master, "PING").check();
    const auto time = run_keyless(master, "TIME");
    if (time.failed()) {
        report.unknown(phrase("settings", "配置"),
                       phrase("it answers PING, but not TIME, as a proxy does: {}",
                              "能响应 PING 但不响应 TIME，像是代理：{}", time.error().message));
        return false;
    }
    const auto milliseconds = time.array().at(0).integer() * 1000 + time.array().at(1).integer() / 1000;
    report.expect_clock(Instant{std::chrono::milliseconds{milliseconds}} - current_time());
    return true;
}

/// No client can read the settings with which Redis would start again.
void examine_unsaved_settings(Report& report, Info& info) {
    const auto& rewrites = info["cmdstat_config|rewrite"];
    if (info["aof_enabled"] == "1" && info.contains("cmdstat_config|set") &&
        !rewrites.ends_with("failed_calls=0")) {
        report.unknown(
            phrase("saved", "配置保存"),
            phrase("CONFIG SET was used without CONFIG REWRITE; if it turned appendonly on, put that in the "
                   "settings file too, or a restart ignores the wins in the append-only file",
                   "使用过 CONFIG SET 但未执行 CONFIG REWRITE；如果借此开启了 "
                   "appendonly，请同时写入配置文件，否则重启时会忽略 AOF 中的抢购记录"));
    }
}

void examine_memory(Report& report, Info& info) {
    const auto used = parse_integer(info["used_memory"]).value_or(0);
    const auto most = parse_integer(info["maxmemory"]).value_or(0);
    report.expect(
        most == 0 || used < most - most / 10, phrase("memory", "内存"),
        phrase("{} of {}", "已用 {}，上限：{}", info["used_memory_human"],
               most == 0 ? phrase("no limit", "无") : verbatim(info["maxmemory_human"])),
        never_undersold,
        phrase("raise maxmemory: a full Redis sells nothing", "请调高 maxmemory：Redis 写满后无法售卖"));
}

/// What `explain` says, in Chinese: what was found, and the advice.
std::pair<std::string_view, std::string_view> explain_in_chinese(Doubt doubt) {
    switch (doubt) {
        case Doubt::none:
            return {"Redis 每次写入都落盘，且副本均已确认", ""};
        case Doubt::history_hidden:
            return {"Redis 不提供复制 ID，因此无法察觉重启或故障切换",
                    "请允许此用户在真正的 Redis（而非代理）上执行 INFO；在此之前不会售卖"};
        case Doubt::unsynced:
            return {"Redis 并非每次写入都落盘",
                    "如果可以，请设置 appendonly yes、appendfsync always 和 no-appendfsync-on-rewrite "
                    "no，并写入配置文件；如果不行，则无需更改"};
        case Doubt::settings_hidden:
            return {"无法得知 Redis 是否每次写入都落盘",
                    "如果可以，请允许此用户执行 CONFIG GET；禁止该命令的托管 Redis 无需更改"};
        case Doubt::evicts:
            return {"Redis 写满时会淘汰键", "请设置 maxmemory-policy noeviction，托管 Redis 可在参数中修改"};
        case Doubt::replicas_uncounted:
            return {"Redis 现有或近期有过副本，但没有哨兵或集群能告知其数量",
                    "请在 redis.url 中写明哨兵或集群，并允许此用户查询；如果是单一地址，请将 redis.replicas "
                    "设为副本数，已无副本时执行 DEL seckill:replicas_seen"};
        case Doubt::hmdp_format:
            return {"Redis 有副本，而 hmdp 的消息无法表明副本缺少哪些抢购记录",
                    "Java 应用不再入库订单后，请设置 rabbitmq.format = \"batch\""};
        case Doubt::replica_away:
            return {"有副本离线或落后",
                    "请恢复该副本；如果已永久下线，请执行 SENTINEL RESET 或 CLUSTER "
                    "FORGET；如果是单一地址，请调低 redis.replicas 并执行 DEL seckill:replicas_seen"};
    }
    return {};
}

/// Winners who wait for their rows are as safe as any, so that is no problem.
void examine_vouching(Report& report, Redis& redis, const redis::ServerFacts& master) {
    const auto doubt = redis.doubt_about({&master, 1});
    const auto& english = explain(doubt);
    const auto chinese = explain_in_chinese(doubt);
    const auto found = phrase("{0}", "{1}", english.found, chinese.first);
    const auto advice = phrase("{0}", "{1}", english.advice, chinese.second);
    if (doubt == Doubt::history_hidden) {
        // Without a refusal it is a replica, which has been reported.
        if (!master.refusal.empty())
            report.expect(false, phrase("history", "复制 ID"),
                          phrase("{}: {}", "{}：{}", found, master.refusal), never_undersold, advice);
        return;
    }
    const auto when = doubt == Doubt::none ? phrase("at once", "立即")
                                           : phrase("when their order is stored", "在订单入库后");
    report.pass(phrase("winners", "抢到的买家"), phrase("are told {}: {}", "{}得到通知：{}", when, found),
                advice);
}

void examine_master(Report& report, redis::BlockingClient& master, const RedisOptions& options) {
    if (!examine_clock(report, master)) return;
    auto info = read_info(master);
    if (!info.contains("redis_version")) {
        report.unknown(phrase("settings", "配置"),
                       phrase("this user may not run INFO", "此用户无权执行 INFO"));
        return;
    }
    report.expect(major_and_minor(info["redis_version"]).first >= 7, phrase("version", "版本"),
                  verbatim(info["redis_version"]), yes_means_yes,
                  phrase("upgrade to Redis 7 or newer", "请升级到 Redis 7 或更高版本"));
    report.expect(info["role"] == "master", phrase("role", "角色"), verbatim(info["role"]), never_undersold,
                  phrase("point redis.url at the master", "请将 redis.url 指向主节点"));
    if (info["cluster_enabled"] == "1") {
        report.expect(options.redis.topology == redis::Topology::cluster, phrase("topology", "拓扑"),
                      phrase("a node of a cluster", "集群中的一个节点"), never_undersold,
                      phrase("write redis.url as redis+cluster://", "请将 redis.url 写成 redis+cluster://"));
    }
    report.expect(
        info["maxmemory_policy"] == "noeviction", phrase("eviction", "淘汰策略"),
        verbatim("maxmemory-policy " + info["maxmemory_policy"]), paid_stays_paid,
        phrase("set maxmemory-policy noeviction, or a full Redis drops logins, locks or the journal",
               "请设置 maxmemory-policy noeviction，否则 Redis 写满时会丢弃登录状态、锁或变更日志"));
    examine_unsaved_settings(report, info);
    examine_memory(report, info);
}

}  // namespace

std::vector<Finding> check_redis(Stores& stores) {
    return report_on("redis", never_undersold, [&](Report& report) {
        const auto turn_to = [&](const redis::Address& address) {
            report.subject = fmt::format("redis {}:{}", address.host, address.port);
        };
        stores.redis.for_each_master([&](const redis::Address& address, redis::BlockingClient& master) {
            turn_to(address);
            examine_master(report, master, stores.redis.options());
        });
        for (const auto& master : stores.redis.survey()) {
            turn_to(master.address);
            examine_vouching(report, stores.redis, master);
        }
    });
}

}  // namespace seckill::doctor
