#include "store/mysql/order_table.hpp"

#include <mysqld_error.h>

#include <fmt/core.h>
#include <boost/algorithm/string/replace.hpp>

#include "base/crypto.hpp"
#include "store_sql.hpp"

namespace seckill {
namespace {

constexpr std::string_view orders_table = "tb_voucher_order";
constexpr std::string_view galera_blocks = "A Galera cluster stops its writes for any change of a table";

bool is_galera(MySql& mysql) {
    std::string name, value;
    mysql.query(statement(sql::galera_is_on), [&](Row row) { row.read(name, value); });
    return value == "ON";
}

/// The table of orders, or a copy of its form.
class OrderTable {
public:
    OrderTable(MySql& mysql, std::string_view name) : mysql_{mysql}, name_{name} {}

    void alter(const std::string& text, const std::function<void(std::string_view)>& blocking) {
        const auto of_this_table = boost::replace_all_copy(text, orders_table, name_);
        auto refusal = try_without_lock(of_this_table);
        // MariaDB adds a column without a rebuild only if no index has a virtual column, as ours does. It can
        // build that index again while writes go on. No process of ours runs meanwhile, and if the Java app
        // should store a second order for a buyer, the index is refused and the next run names the rows.
        if (refusal && text.find("ADD COLUMN") != std::string::npos && has_unique_index() &&
            !a_foreign_key_may_need_it() &&
            !try_without_lock(statement(sql::drop_unique_index, Sql{name_}).text)) {
            try {
                refusal = try_without_lock(of_this_table);
            } catch (const MySqlError&) {
                restore_unique_index();
                throw;
            }
            restore_unique_index();
        }
        if (!refusal) return;
        blocking(*refusal);
        mysql_.execute({of_this_table});
    }

    void restore_unique_index() try {
        if (has_unique_index()) return;
        const bool has_scope = mysql_.value(statement(sql::column_exists, name_, "seckill_scope")) != 0;
        mysql_.execute(
            statement(sql::add_unique_index, Sql{name_}, Sql{has_scope ? "seckill_scope" : "voucher_id"}));
    } catch (const MySqlError& error) {
        throw std::runtime_error{
            fmt::format("{} is left without its unique index, which could not be built. End any long "
                        "transaction on that table, "
                        "and run `seckill migrate` again now. {}",
                        name_, error.what())};
    }

private:
    bool has_unique_index() { return mysql_.value(statement(sql::unique_index_exists, name_)) != 0; }

    /// It asks of the real table, since a copy has no foreign keys.
    bool a_foreign_key_may_need_it() { return mysql_.value(statement(sql::foreign_keys_on_buyer)) != 0; }

    /// Returns the server's words if it would need a lock, and has then done nothing.
    std::optional<std::string> try_without_lock(const std::string& alteration) try {
        mysql_.execute({alteration + ", LOCK = NONE"});
        return std::nullopt;
    } catch (const MySqlError& error) {
        if (error.code() != ER_ALTER_OPERATION_NOT_SUPPORTED &&
            error.code() != ER_ALTER_OPERATION_NOT_SUPPORTED_REASON)
            throw;
        return error.what();
    }

    MySql& mysql_;
    std::string name_;
};

}  // namespace

bool has_many_orders(MySql& mysql) {
    return mysql.value(statement(sql::table_exists, orders_table)) != 0 &&
           mysql.value(statement(sql::ten_thousandth_order)).has_value();
}

bool alters_orders(std::string_view migration_statement) {
    return migration_statement.find("ALTER TABLE tb_voucher_order") != std::string_view::npos;
}

void alter_orders(MySql& mysql, const std::string& text,
                  const std::function<void(std::string_view)>& blocking) {
    OrderTable{mysql, orders_table}.alter(text, blocking);
}

std::optional<std::string> why_writes_would_wait(MySql& mysql, std::span<const std::string> statements) {
    if (statements.empty()) return std::nullopt;
    if (is_galera(mysql)) return std::string{galera_blocks};

    const Sql name{"seckill_trial_" + random_hex()};
    mysql.execute(statement(sql::copy_form_of_orders, name));
    std::optional<std::string> reason;
    OrderTable copy{mysql, name.text};
    for (const auto& text : statements) {
        try {
            copy.alter(text, [&](std::string_view refusal) { reason = refusal; });
        } catch (const MySqlError& error) {
            // An interrupted run has been this far, or the real run will report it.
            if (error.outage()) throw;
        }
    }
    mysql.execute(statement(sql::drop_table, name));
    return reason;
}

void restore_unique_index(MySql& mysql) {
    OrderTable{mysql, orders_table}.restore_unique_index();
}

}  // namespace seckill
