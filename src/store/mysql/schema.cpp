#include "store/mysql/schema.hpp"

#include <mysqld_error.h>

#include <fmt/core.h>

#include "base/text.hpp"
#include "store_migrations.hpp"
#include "store_sql.hpp"

namespace seckill {
namespace {

bool has_table(MySql& mysql, std::string_view table) {
    return mysql.value(statement(sql::table_exists, table)) != 0;
}

std::vector<std::string> statements_in(std::string_view file) {
    std::vector<std::string> statements;
    for (auto end = file.find(";\n"); end != std::string_view::npos; end = file.find(";\n")) {
        statements.emplace_back(trim(file.substr(0, end)));
        file.remove_prefix(end + 2);
    }
    return statements;
}

/// Each statement is atomic, so what it adds can exist only because an earlier run got this far.
void apply_once(MySql& mysql, const std::string& text) {
    try {
        mysql.execute({text});
    } catch (const MySqlError& error) {
        if (error.code() != ER_DUP_FIELDNAME && error.code() != ER_DUP_KEYNAME) throw;
    }
}

}  // namespace

std::vector<Migration> pending_migrations(MySql& mysql) {
    const auto applied = has_table(mysql, "seckill_schema") ? mysql.value(statement(sql::schema_version)) : 0;
    std::vector<Migration> pending;
    for (const auto& [name, text] : migration_files::files) {
        const auto version = parse_integer(name.substr(0, name.find('_'))).value();
        if (version > applied) pending.push_back({static_cast<int>(version), name, statements_in(text)});
    }
    return pending;
}

void require_current_schema(MySql& mysql) {
    if (const auto pending = pending_migrations(mysql); !pending.empty()) {
        throw std::runtime_error{fmt::format(
            "the database's schema is version {} and this program needs {}: run `seckill migrate`",
            pending.front().version - 1, pending.back().version)};
    }
}

std::vector<std::string> broken_rows(MySql& mysql) {
    std::vector<std::string> found;
    if (has_table(mysql, "tb_voucher_order")) {
        mysql.query(statement(sql::doubled_orders), [&](Row row) {
            std::string sale, buyer, orders;
            row.read(sale, buyer, orders);
            found.push_back(fmt::format(
                "voucher {}: user {} has several live orders: {}. Keep one, and cancel each other one with "
                "UPDATE tb_voucher_order SET status = 4 WHERE id = ...",
                sale, buyer, orders));
        });
    }
    if (has_table(mysql, "tb_seckill_voucher")) {
        mysql.query(statement(sql::oversold_sales), [&](Row row) {
            std::string sale, stock;
            row.read(sale, stock);
            found.push_back(fmt::format(
                "voucher {0}: oversold, its stock is {1}. Cancel the extra orders or honour them, then "
                "UPDATE tb_seckill_voucher SET stock = 0 WHERE voucher_id = {0}",
                sale, stock));
        });
    }
    return found;
}

void apply_migrations(const MySqlOptions& options, const std::function<void(const Migration&)>& starting) {
    auto patient = options;
    patient.timeout = std::chrono::hours{24};  // Indexing a large table is one silent statement.
    MySql mysql{patient};
    if (mysql.value(statement(sql::lock_schema)) != 1)
        throw std::runtime_error{"another migration is still running"};
    mysql.execute(statement(sql::create_schema_table));
    for (const auto& migration : pending_migrations(mysql)) {
        starting(migration);
        for (const auto& text : migration.statements) apply_once(mysql, text);
        mysql.execute(statement(sql::record_migration, migration.version));
    }
}

}  // namespace seckill
