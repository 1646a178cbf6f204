#include "store/mysql/schema.hpp"

#include <mysqld_error.h>

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "base/text.hpp"
#include "store/mysql/order_table.hpp"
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

bool names_what_is_gone(const MySqlError& error) {
    constexpr unsigned mysql_no_such_check = 3821;
    return error.missing_table() || error.code() == ER_BAD_FIELD_ERROR ||
           error.code() == ER_CANT_DROP_FIELD_OR_KEY || error.code() == mysql_no_such_check;
}

/// Each statement is atomic, so what it adds can exist only because an earlier run got this far. One that
/// uses what its migration removes says so in a comment.
void apply_once(const std::string& text, const std::function<void()>& apply) {
    try {
        apply();
    } catch (const MySqlError& error) {
        const bool added = error.code() == ER_DUP_FIELDNAME || error.code() == ER_DUP_KEYNAME;
        const bool removed = names_what_is_gone(error) && text.starts_with("-- An interrupted run");
        if (!added && !removed) throw;
    }
}

/// A second connection holds a row's lock, since each change of a table commits, and Galera refuses GET_LOCK.
void with_schema_locked(MySqlOptions options, const std::function<void()>& work) {
    options.lock_wait = std::chrono::minutes{10};
    options.tries = 1;
    MySql holder{options};
    bool is_locked = false;
    try {
        holder.execute(statement(sql::add_row_to_lock));
        holder.transact([&] {
            holder.execute(statement(sql::allow_long_silence).then(statement(sql::lock_schema)));
            is_locked = true;
            work();
            return false;
        });
    } catch (const MySqlError& error) {
        if (is_locked || !error.lock_wait_timeout()) throw;
        throw std::runtime_error{"another migration is still running"};
    }
}

int version_in(std::string_view file_name) {
    return static_cast<int>(parse_integer(file_name.substr(0, file_name.find('_'))).value());
}

/// A dump brings that table first, and the record of the schema later.
std::int64_t schema_unless_being_restored(MySql& mysql) {
    const auto stored = stored_schema(mysql);
    if (stored == 0 && has_table(mysql, "seckill_0_position"))
        throw std::runtime_error{"MySQL is being restored. If the loading broke off, load the dump again"};
    return stored;
}

}  // namespace

std::int64_t stored_schema(MySql& mysql) {
    return has_table(mysql, "seckill_schema") ? mysql.value(statement(sql::schema_version)).value() : 0;
}

int own_schema() {
    return version_in(migration_files::files.back().name);
}

void require_schema(std::int64_t stored) {
    const int own = own_schema();
    if (stored > own) {
        throw NewerSchema{fmt::format(
            "the database's schema is version {}, and this program knows only {}: run the newer release",
            stored, own)};
    }
    if (stored < own) {
        throw std::runtime_error{fmt::format(
            "the database's schema is version {} and this program needs {}: run `seckill migrate`", stored,
            own)};
    }
}

std::vector<Migration> pending_migrations(MySql& mysql) {
    const auto applied = schema_unless_being_restored(mysql);
    std::vector<Migration> pending;
    for (const auto& [name, text] : migration_files::files) {
        if (version_in(name) > applied) pending.push_back({version_in(name), name, statements_in(text)});
    }
    if (pending.empty()) require_schema(applied);
    return pending;
}

void require_current_schema(MySql& mysql) {
    require_schema(schema_unless_being_restored(mysql));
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

std::optional<std::string> why_writes_would_wait(MySql& mysql, const std::vector<Migration>& pending) {
    if (!has_many_orders(mysql)) return std::nullopt;
    std::vector<std::string> statements;
    for (const auto& migration : pending)
        std::ranges::copy_if(migration.statements, std::back_inserter(statements), alters_orders);
    return why_writes_would_wait(mysql, statements);
}

void apply_migrations(const MySqlOptions& options, const MigrationProgress& progress) {
    auto patient = options;
    patient.timeout = std::chrono::hours{24};  // Indexing a large table is one silent statement.
    MySql mysql{patient};
    if (!has_table(mysql, "seckill_schema")) mysql.execute(statement(sql::create_schema_table));
    with_schema_locked(patient, [&] {
        constexpr int brings_unique_index = 2;
        const auto pending = pending_migrations(mysql);
        if (!pending.empty() && pending.front().version > brings_unique_index) restore_unique_index(mysql);
        const bool is_large = has_many_orders(mysql);
        for (const auto& migration : pending) {
            progress.starting(migration);
            for (const auto& text : migration.statements) {
                apply_once(text, [&] {
                    if (is_large && alters_orders(text)) return alter_orders(mysql, text, progress.blocking);
                    mysql.execute({text});
                });
            }
            mysql.execute(statement(sql::record_migration, migration.version));
        }
    });
}

}  // namespace seckill
