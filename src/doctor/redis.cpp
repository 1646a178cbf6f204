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
        report.unknown("settings", "it answers PING, but not TIME, as a proxy does: " + time.error().message);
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
            "saved",
            "CONFIG SET was used without CONFIG REWRITE; if it turned appendonly on, put that in the "
            "settings file too, or a restart ignores the wins in the append-only file");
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

/// Winners who wait for their rows are as safe as any, so that is no problem.
void examine_vouching(Report& report, Redis& redis, const redis::ServerFacts& master) {
    const auto doubt = redis.doubt_about({&master, 1});
    const auto& [code, found, advice] = explain(doubt);
    if (doubt == Doubt::history_hidden) {
        // Without a refusal it is a replica, which has been reported.
        if (!master.refusal.empty())
            report.expect(false, "history", fmt::format("{}: {}", found, master.refusal), never_undersold,
                          std::string{advice});
        return;
    }
    report.findings.push_back(
        {.subject = report.subject,
         .check = "winners",
         .detail = fmt::format("are told {}: {}",
                               doubt == Doubt::none ? "at once" : "when their order is stored", found),
         .advice = std::string{advice}});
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
                  "maxmemory-policy " + info["maxmemory_policy"], paid_stays_paid,
                  "set maxmemory-policy noeviction, or a full Redis drops logins, locks or the journal");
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
