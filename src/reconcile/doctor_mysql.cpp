#include <fmt/core.h>

#include "reconcile/doctor.hpp"
#include "reconcile_sql.hpp"
#include "store/mysql/schema.hpp"

namespace seckill::reconcile {
namespace {

/// The server's settings that bear on the promises.
struct ServerFacts {
    std::string version;
    Instant clock;
    int flush_log_at_commit = 0;
    bool binary_log = false;
    std::int64_t sync_binary_log = 0;
    bool read_only = false;
    int tables_without_transactions = 0;
};

ServerFacts server_facts(MySql& mysql) {
    ServerFacts facts;
    mysql.query(statement(sql::server_facts), [&](Row row) {
        row.read(facts.version, facts.clock, facts.flush_log_at_commit, facts.binary_log,
                 facts.sync_binary_log, facts.read_only, facts.tables_without_transactions);
    });
    return facts;
}

}  // namespace

std::vector<Finding> check_mysql(Stores& stores) {
    return report_on("mysql", yes_means_yes, [&](Report& report) {
        const auto facts = server_facts(stores.mysql);
        report.expect_clock(facts.clock - current_time());
        const bool mariadb = facts.version.find("MariaDB") != std::string::npos;
        report.expect(major_and_minor(facts.version) >= (mariadb ? std::pair{10L, 5L} : std::pair{5L, 7L}),
                      "version", facts.version, never_oversold,
                      "upgrade to MySQL 5.7, MariaDB 10.5 or newer");
        const auto pending = pending_migrations(stores.mysql).size();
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

}  // namespace seckill::reconcile
