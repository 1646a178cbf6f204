#include <map>
#include <span>
#include <sstream>

#include <fmt/core.h>

#include "base/text.hpp"
#include "doctor/doctor.hpp"

namespace seckill::doctor {
namespace {

/// The fields of INFO and a few settings; whatever this user may read.
using Info = std::map<std::string, std::string, std::less<>>;

Info read_info(redis::BlockingClient& master) {
    redis::Request request;
    request.add_keyless("INFO");
    for (const auto* const setting : {"appendfsync", "no-appendfsync-on-rewrite"})
        request.add_keyless("CONFIG", "GET", setting);
    const auto replies = master.execute(std::move(request));

    Info info;
    std::istringstream lines{replies[0].failed() ? "" : replies[0].text()};
    for (std::string line; std::getline(lines, line);) {
        const auto colon = line.find(':');
        if (colon != std::string::npos) info[line.substr(0, colon)] = trim(line.substr(colon + 1));
    }
    for (const auto& setting : std::span{replies}.subspan(1)) {
        if (!setting.failed() && setting.array().size() == 2)
            info[setting.array()[0].text()] = setting.array()[1].text();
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
        report.unknown("settings", "it answers PING, but not TIME, as a proxy does: " + time.error().message);
        return false;
    }
    const auto milliseconds = time.array().at(0).integer() * 1000 + time.array().at(1).integer() / 1000;
    report.expect_clock(Instant{std::chrono::milliseconds{milliseconds}} - current_time());
    return true;
}

void examine_persistence(Report& report, Info& info) {
    const bool logs = info["aof_enabled"] == "1";
    if (logs && !info.contains("appendfsync")) {
        report.unknown("persistence",
                       "appendonly yes; this user may not read appendfsync, which should be always, nor "
                       "no-appendfsync-on-rewrite, which should be no");
    } else if (logs && info["appendfsync"] == "always" && info["no-appendfsync-on-rewrite"] == "yes") {
        report.expect(false, "persistence", "appendfsync always, but no-appendfsync-on-rewrite yes",
                      yes_means_yes,
                      "set no-appendfsync-on-rewrite no, or a power cut during a save or rewrite loses wins");
    } else {
        report.expect(logs && info["appendfsync"] == "always", "persistence",
                      logs ? "appendfsync " + info["appendfsync"] : "appendonly no", yes_means_yes,
                      "set appendonly yes and appendfsync always, or a crash loses the latest wins");
    }
}

void examine_memory(Report& report, Info& info) {
    const auto used = parse_integer(info["used_memory"]).value_or(0);
    const auto most = parse_integer(info["maxmemory"]).value_or(0);
    report.expect(
        most == 0 || used < most - most / 10, "memory",
        fmt::format("{} of {}", info["used_memory_human"], most == 0 ? "no limit" : info["maxmemory_human"]),
        never_undersold, "raise maxmemory: a full Redis sells nothing");
}

/// A replica acknowledges every second, so one that lags by more cannot answer a WAIT in time.
bool keeps_up(std::string_view replica) {
    constexpr std::string_view field = ",lag=";
    const auto at = replica.find(field);
    if (at == std::string_view::npos || replica.find("state=online") == std::string_view::npos) return false;
    const auto lag = replica.substr(at + field.size());
    return parse_integer(lag.substr(0, lag.find(','))).value_or(0) <= 2;
}

void examine_replicas(Report& report, Info& info, int required) {
    const auto connected = parse_integer(info["connected_slaves"]).value_or(0);
    std::int64_t current = 0;
    for (std::int64_t at = 0; at < connected; ++at)
        current += keeps_up(info[fmt::format("slave{}", at)]) ? 1 : 0;
    const auto detail =
        fmt::format("{} connected, {} keeping up, redis.replicas = {}", connected, current, required);
    if (current < required) {
        report.expect(false, "replicas", detail, never_undersold,
                      "bring the replicas back, or lower redis.replicas: no win can be confirmed");
    } else {
        report.expect(
            connected == required, "replicas", detail, yes_means_yes,
            fmt::format("set redis.replicas = {}, or a failover can lose confirmed wins", connected));
    }
}

void examine_master(Report& report, redis::BlockingClient& master, const RedisOptions& options) {
    if (!examine_clock(report, master)) return;
    auto info = read_info(master);
    if (!info.contains("redis_version")) {
        report.unknown("settings", "this user may not run INFO");
        return;
    }
    report.expect(major_and_minor(info["redis_version"]).first >= 7, "version", info["redis_version"],
                  yes_means_yes, "upgrade to Redis 7 or newer");
    report.expect(info["role"] == "master", "role", info["role"], never_undersold,
                  "point redis.url at the master");
    if (info["cluster_enabled"] == "1") {
        report.expect(options.redis.topology == redis::Topology::cluster, "topology", "a node of a cluster",
                      never_undersold, "write redis.url as redis+cluster://");
    }
    report.expect(info["maxmemory_policy"] == "noeviction", "eviction",
                  "maxmemory-policy " + info["maxmemory_policy"], yes_means_yes,
                  "set maxmemory-policy noeviction, or a full Redis drops wins, logins or locks");
    examine_persistence(report, info);
    examine_memory(report, info);
    examine_replicas(report, info, options.replication.replicas);
}

}  // namespace

std::vector<Finding> check_redis(Stores& stores) {
    return report_on("redis", never_undersold, [&](Report& report) {
        stores.redis.for_each_master([&](const redis::Address& address, redis::BlockingClient& master) {
            report.subject = fmt::format("redis {}:{}", address.host, address.port);
            examine_master(report, master, stores.redis.options());
        });
    });
}

}  // namespace seckill::doctor
