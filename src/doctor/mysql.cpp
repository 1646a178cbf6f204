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
            report.expect(false, phrase("role", "角色"),
                          phrase("read-only: {} is {}", "只读：{} 为 {}", name, value), yes_means_yes,
                          phrase("point mysql.url at the primary", "请将 mysql.url 指向主库"));
            return;
        }
    }
    report.pass(phrase("role", "角色"), phrase("writable", "可写"));
}

void examine_logs(Report& report, Variables& variables) {
    const bool binary_log = variables["log_bin"] == "ON";
    const auto& flush = variables["innodb_flush_log_at_trx_commit"];
    report.expect(
        flush == "1" && (!binary_log || variables["sync_binlog"] == "1"), phrase("persistence", "持久化"),
        verbatim(fmt::format("innodb_flush_log_at_trx_commit {}{}", flush,
                             binary_log ? ", sync_binlog " + variables["sync_binlog"] : "")),
        yes_means_yes,
        phrase("set innodb_flush_log_at_trx_commit and sync_binlog to 1, or a crash loses commits",
               "请将 innodb_flush_log_at_trx_commit 和 sync_binlog 设为 1，否则崩溃时会丢失已提交的事务"));
    report.expect(
        !binary_log || variables["binlog_format"] != "STATEMENT", phrase("binlog", "二进制日志"),
        binary_log ? verbatim("binlog_format " + variables["binlog_format"]) : phrase("off", "未开启"),
        yes_means_yes,
        phrase("set binlog_format to ROW: with STATEMENT, InnoDB refuses every write in READ COMMITTED",
               "请将 binlog_format 设为 ROW：使用 STATEMENT 时，InnoDB 会拒绝 READ COMMITTED 下的所有写入"));
}

void examine_records(Report& report, Records& records) {
    records.connection().value(statement(sql::tables_of_the_proof));
    const auto loss = records.open_loss();
    report.expect(
        !loss, phrase("recovery", "恢复"),
        !loss                          ? phrase("no loss is open", "没有未处理的数据丢失")
        : loss == LossState::restoring ? phrase("MySQL is being restored, or only some of its tables were",
                                                "MySQL 正在从备份恢复，或只恢复了部分表")
        : loss == LossState::held
            ? phrase("MySQL lost changes that could not all be brought back",
                     "MySQL 丢失了变更，且未能全部找回")
            : phrase("MySQL lost changes, which are being brought back", "MySQL 丢失了变更，正在找回"),
        paid_stays_paid, phrase("run `seckill recover`", "请运行 `seckill recover`"));
    const auto refused = orders::count_set_aside(records.connection());
    report.expect(refused == 0, phrase("set_aside", "被拒写入的订单"),
                  phrase("{} orders", "{} 个订单", refused), yes_means_yes,
                  phrase("mend the cause that `seckill set-aside list` shows, and the keeper stores them",
                         "请排除 `seckill set-aside list` 显示的原因，之后 keeper 会自动入库"));
}

void examine_installation(Report& report, Stores& stores) {
    try {
        check_installation(stores);
        report.pass(phrase("installation", "所属部署"),
                    phrase("{}, in {}, with amounts in {}", "{}，时区 {}，金额单位 {}",
                           name_of_installation(stores), stores.installation.get()->conventions.time_zone,
                           stores.mysql.options().currency.minor_unit()));
    } catch (const ForeignStores& foreign) {
        report.expect(false, phrase("installation", "所属部署"),
                      phrase("the settings name parts of two installations", "配置指向了两套不同部署的组件"),
                      never_oversold, phrase("{}", "请更正配置。详情：{}", foreign.what()));
    } catch (const std::runtime_error& error) {
        report.unknown(phrase("installation", "所属部署"), verbatim(error.what()));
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
                      phrase("version", "版本"), verbatim(version), never_oversold,
                      phrase("upgrade to MySQL 5.7, MariaDB 10.5 or newer",
                             "请升级到 MySQL 5.7、MariaDB 10.5 或更高版本"));
        const auto pending = pending_migrations(stores.mysql.connection()).size();
        report.expect(pending == 0, phrase("schema", "表结构"),
                      pending == 0 ? phrase("current", "已是最新")
                                   : phrase("{} migrations pending", "有 {} 个迁移未执行", pending),
                      never_oversold, phrase("run `seckill migrate`", "请运行 `seckill migrate`"));
        report.expect(tables_without_transactions == 0, phrase("engine", "存储引擎"),
                      tables_without_transactions == 0
                          ? verbatim("InnoDB")
                          : phrase("some of hmdp's tables are not InnoDB", "hmdp 的部分表不是 InnoDB"),
                      never_oversold, verbatim("ALTER TABLE ... ENGINE = InnoDB"));
        auto variables = server_variables(stores.mysql.connection());
        examine_role(report, variables);
        examine_logs(report, variables);
        if (pending > 0) return;
        examine_installation(report, stores);
        try {
            examine_records(report, stores.mysql);
        } catch (const MySqlError& error) {
            if (error.outage()) throw;
            report.expect(
                false, phrase("schema", "表结构"), verbatim(error.what()), never_oversold,
                phrase("restore every seckill_* table and zz_seckill_change, and let this user read them",
                       "请恢复所有 seckill_* 表和 zz_seckill_change，并允许此用户读取"));
        }
    });
}

std::vector<Finding> try_mysql(Stores& stores) {
    Report report{.subject = "mysql"};
    report.expect_success(
        phrase("write", "写入"), phrase("a transaction was committed", "事务已成功提交"), yes_means_yes,
        phrase("grant this user SELECT, INSERT, UPDATE and DELETE on the database, and mend what keeps MySQL "
               "from writing",
               "请授予此用户对该数据库的 SELECT、INSERT、UPDATE 和 DELETE 权限，并排除 MySQL 无法写入的原因"),
        [&] { write_and_commit(stores.mysql.connection()); });
    return report.findings;
}

}  // namespace seckill::doctor
