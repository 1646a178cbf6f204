#include "operations/checkup.hpp"

#include <functional>
#include <utility>

#include <fmt/core.h>

#include "domain/text.hpp"
#include "records/schema.hpp"
#include "records/server.hpp"
#include "stock/server.hpp"

namespace seckill::operations {
namespace {

constexpr std::string_view never_oversold = "1 (never oversold)";
constexpr std::string_view yes_means_yes = "2 (yes means yes)";
constexpr std::string_view never_undersold = "4 (never undersold)";

struct Report {
    std::string subject;
    std::vector<Finding> findings;

    void expect(bool fine, std::string_view check, std::string detail, std::string_view promise,
                std::string advice) {
        findings.push_back(fine ? Finding{Finding::Level::ok, subject, check, std::move(detail)}
                                : Finding{Finding::Level::problem, subject, check, std::move(detail), promise,
                                          std::move(advice)});
    }

    void unknown(std::string_view check, std::string detail) {
        findings.push_back({Finding::Level::unknown, subject, check, std::move(detail)});
    }

    void expect_clock(std::chrono::milliseconds offset) {
        expect(abs(offset) < std::chrono::seconds{2}, "clock",
               fmt::format("{} ms from this machine's", offset.count()), never_undersold,
               "run NTP on every machine: windows, deadlines and overdue wins compare these clocks");
    }
};

std::vector<Finding> report_on(const std::string& server, std::string_view promise,
                               const std::function<void(Report&)>& examine) {
    Report report{.subject = server};
    try {
        examine(report);
    } catch (const std::exception& error) {
        report.subject = server;
        report.expect(false, "reachable", error.what(), promise,
                      fmt::format("start the server, or correct {}.url", server));
    }
    return report.findings;
}

std::pair<std::int64_t, std::int64_t> major_and_minor(std::string_view version) {
    const auto take = [&] {
        const auto digits = version.substr(0, version.find_first_not_of("0123456789"));
        version.remove_prefix(std::min(version.size(), digits.size() + 1));
        return domain::parse_integer(digits).value_or(0);
    };
    const auto major = take();
    return {major, take()};
}

using Info = decltype(stock::MasterFacts::info);

void examine_memory(Report& report, Info& info) {
    const auto used = domain::parse_integer(info["used_memory"]).value_or(0);
    const auto most = domain::parse_integer(info["maxmemory"]).value_or(0);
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
    return domain::parse_integer(lag.substr(0, lag.find(','))).value_or(0) <= 2;
}

void examine_replicas(Report& report, Info& info, int required) {
    const auto connected = domain::parse_integer(info["connected_slaves"]).value_or(0);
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

void examine_master(Report& report, stock::MasterFacts master, const stock::Options& options) {
    auto& info = master.info;
    report.subject = "redis " + master.address;
    report.expect_clock(master.clock_offset);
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

    const bool logs = info["aof_enabled"] == "1";
    if (logs && !info.contains("appendfsync")) {
        report.unknown("persistence",
                       "appendonly yes; this user may not read appendfsync, which should be always");
    } else {
        report.expect(logs && info["appendfsync"] == "always", "persistence",
                      logs ? "appendfsync " + info["appendfsync"] : "appendonly no", yes_means_yes,
                      "set appendonly yes and appendfsync always, or a crash loses the latest wins");
    }

    examine_memory(report, info);
    examine_replicas(report, info, options.replication.replicas);
}

}  // namespace

std::vector<Finding> check_redis(Stores& stores) {
    return report_on("redis", never_undersold, [&](Report& report) {
        for (auto& master : stock::master_facts(stores.redis))
            examine_master(report, std::move(master), stores.redis.options());
    });
}

std::vector<Finding> check_mysql(Stores& stores) {
    return report_on("mysql", yes_means_yes, [&](Report& report) {
        const auto facts = records::server_facts(stores.mysql);
        report.expect_clock(facts.clock - domain::now());
        const bool mariadb = facts.version.find("MariaDB") != std::string::npos;
        report.expect(major_and_minor(facts.version) >= (mariadb ? std::pair{10L, 5L} : std::pair{5L, 7L}),
                      "version", facts.version, never_oversold,
                      "upgrade to MySQL 5.7, MariaDB 10.5 or newer");
        const auto pending = records::pending_migrations(stores.mysql).size();
        report.expect(pending == 0, "schema",
                      pending == 0 ? "current" : fmt::format("{} migrations pending", pending),
                      never_oversold, "run `seckill migrate`");
        report.expect(
            facts.tables_without_transactions == 0, "engine",
            facts.tables_without_transactions == 0 ? "InnoDB" : "some of hmdp's tables are not InnoDB",
            never_oversold, "ALTER TABLE ... ENGINE = InnoDB");
        report.expect(!facts.read_only, "role", facts.read_only ? "read-only" : "writable", yes_means_yes,
                      "point mysql.url at the primary");
        report.expect(
            facts.flush_log_at_commit == 1 && (!facts.binary_log || facts.sync_binary_log == 1),
            "persistence",
            fmt::format("innodb_flush_log_at_trx_commit {}{}", facts.flush_log_at_commit,
                        facts.binary_log ? fmt::format(", sync_binlog {}", facts.sync_binary_log) : ""),
            yes_means_yes,
            "set innodb_flush_log_at_trx_commit and sync_binlog to 1, or a crash loses commits");
    });
}

std::vector<Finding> check_rabbitmq(Stores& stores) {
    return report_on("rabbitmq", yes_means_yes, [&](Report& report) {
        const auto version = stores.queues.server_version();
        report.expect(major_and_minor(version) >= std::pair{3L, 10L}, "version", version, yes_means_yes,
                      "upgrade to RabbitMQ 3.10 or newer");
        const auto [messages, consumers] = stores.queues.orders();
        report.expect(messages == 0 || consumers > 0, "queue",
                      fmt::format("{} messages, {} consumers", messages, consumers), yes_means_yes,
                      "run a process with the writer role");
        const auto parked = stores.queues.parked().messages;
        report.expect(parked == 0, "parked", fmt::format("{} messages", parked), yes_means_yes,
                      "look at them with `seckill parked list`");
        const auto alarm = stores.queues.alarm();
        report.expect(!alarm, "alarm", alarm.value_or("none"), yes_means_yes,
                      "free memory or disk on the broker: wins wait in Redis until then");
    });
}

}  // namespace seckill::operations
