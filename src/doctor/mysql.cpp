#include <map>

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "doctor/doctor.hpp"
#include "doctor_sql.hpp"
#include "journal/installation.hpp"
#include "orders/set_aside.hpp"
#include "store/mysql/schema.hpp"

namespace seckill::doctor {
namespace {

/// The server's settings that bear on the promises. One that it does not have reads as empty.
using Variables = std::map<std::string, std::string>;

Variables server_variables(MySql& mysql) {
    Variables variables;
    mysql.query(statement(sql::server_variables), [&](Row row) {
        std::string name;
        row.read(name);
        row.read(variables[name]);
    });
    return variables;
}

void examine_role(Report& report, Variables& variables) {
    for (const auto* const name :
         {"innodb_read_only", "super_read_only", "read_only", "transaction_read_only", "tx_read_only"}) {
        if (const auto& value = variables[name]; !value.empty() && value != "OFF") {
            report.expect(false, "role", fmt::format("read-only: {} is {}", name, value), yes_means_yes,
                          "point mysql.url at the primary");
            return;
        }
    }
    report.expect(true, "role", "writable", {}, {});
}

void examine_logs(Report& report, Variables& variables) {
    const bool binary_log = variables["log_bin"] == "ON";
    const auto& flush = variables["innodb_flush_log_at_trx_commit"];
    report.expect(flush == "1" && (!binary_log || variables["sync_binlog"] == "1"), "persistence",
                  fmt::format("innodb_flush_log_at_trx_commit {}{}", flush,
                              binary_log ? ", sync_binlog " + variables["sync_binlog"] : ""),
                  yes_means_yes,
                  "set innodb_flush_log_at_trx_commit and sync_binlog to 1, or a crash loses commits");
    report.expect(!binary_log || variables["binlog_format"] != "STATEMENT", "binlog",
                  binary_log ? "binlog_format " + variables["binlog_format"] : "off", yes_means_yes,
                  "set binlog_format to ROW: with STATEMENT, InnoDB refuses every write in READ COMMITTED");
}

void examine_records(Report& report, Records& records) {
    records.connection().value(statement(sql::tables_of_the_proof));
    const auto loss = records.open_loss();
    report.expect(!loss, "recovery",
                  !loss                          ? "no loss is open"
                  : loss == LossState::restoring ? "MySQL is being restored, or only some of its tables were"
                  : loss == LossState::held      ? "MySQL lost changes that could not all be brought back"
                                                 : "MySQL lost changes, which are being brought back",
                  paid_stays_paid, "run `seckill recover`");
    const auto refused = orders::count_set_aside(records.connection());
    report.expect(refused == 0, "set_aside", fmt::format("{} orders", refused), yes_means_yes,
                  "mend the cause that `seckill set-aside list` shows, and the keeper stores them");
}

void examine_installation(Report& report, Stores& stores) {
    try {
        check_installation(stores);
        report.expect(true, "installation",
                      fmt::format("{}, in {}, with amounts in {}", name_of_installation(stores),
                                  stores.installation.get()->conventions.time_zone,
                                  stores.mysql.options().currency.minor_unit()),
                      {}, {});
    } catch (const ForeignStores& foreign) {
        report.expect(false, "installation", "the settings name parts of two installations", never_oversold,
                      foreign.what());
    } catch (const std::runtime_error& error) {
        report.unknown("installation", error.what());
    }
}

/// The shop's tables may have foreign keys and triggers, so the only real row goes into a table of ours.
void write_and_commit(MySql& mysql) {
    const auto key = "doctor:" + random_hex();
    mysql.transact([&] {
        for (const auto& [table, id] : {std::pair{Sql{"tb_voucher"}, Sql{"id"}},
                                        std::pair{Sql{"tb_seckill_voucher"}, Sql{"voucher_id"}},
                                        std::pair{Sql{"tb_voucher_order"}, Sql{"id"}}}) {
            mysql.execute(statement(sql::update_nothing, table, id));
        }
        mysql.execute(statement(sql::insert_trial_row, key));
        mysql.execute(statement(sql::delete_trial_row, key));
        return true;
    });
}

}  // namespace

std::vector<Finding> check_mysql(Stores& stores) {
    return report_on("mysql", yes_means_yes, [&](Report& report) {
        std::string version;
        Instant clock;
        int tables_without_transactions = 0;
        stores.mysql.connection().query(statement(sql::server_facts), [&](Row row) {
            row.read(version, clock, tables_without_transactions);
        });
        report.expect_clock(clock - current_time());
        const bool mariadb = version.find("MariaDB") != std::string::npos;
        report.expect(major_and_minor(version) >= (mariadb ? std::pair{10L, 5L} : std::pair{5L, 7L}),
                      "version", version, never_oversold, "upgrade to MySQL 5.7, MariaDB 10.5 or newer");
        const auto pending = pending_migrations(stores.mysql.connection()).size();
        report.expect(pending == 0, "schema",
                      pending == 0 ? "current" : fmt::format("{} migrations pending", pending),
                      never_oversold, "run `seckill migrate`");
        report.expect(tables_without_transactions == 0, "engine",
                      tables_without_transactions == 0 ? "InnoDB" : "some of hmdp's tables are not InnoDB",
                      never_oversold, "ALTER TABLE ... ENGINE = InnoDB");
        auto variables = server_variables(stores.mysql.connection());
        examine_role(report, variables);
        examine_logs(report, variables);
        if (pending > 0) return;
        examine_installation(report, stores);
        try {
            examine_records(report, stores.mysql);
        } catch (const MySqlError& error) {
            if (error.outage()) throw;
            report.expect(false, "schema", error.what(), never_oversold,
                          "restore every seckill_* table and zz_seckill_change, and let this user read them");
        }
    });
}

std::vector<Finding> try_mysql(Stores& stores) {
    Report report{.subject = "mysql"};
    report.expect_success(
        "write", "a transaction was committed", yes_means_yes,
        "grant this user SELECT, INSERT, UPDATE and DELETE on the database, and mend what keeps "
        "MySQL from writing",
        [&] { write_and_commit(stores.mysql.connection()); });
    return report.findings;
}

}  // namespace seckill::doctor
