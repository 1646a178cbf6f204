#include "journal/replay.hpp"

#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "journal_sql.hpp"

namespace seckill {
namespace {

/// Where two histories meet, a payment is never undone, and an order never loses a change that came after it.
Sql may_replace(const RowImage& image) {
    if (image.table != "tb_voucher_order") return {"TRUE"};
    const auto changes = image.number("change_count").value_or(0);
    return statement(image.values.at("payment_id") ? sql::order_is_not_ahead : sql::order_has_no_payment,
                     changes);
}

}  // namespace

void Replay::apply(const Changes& changes, const Position& position) {
    constexpr std::size_t bytes_in_a_round_trip = 1U << 20U;
    Sql writes;
    for (const auto& row : changes.rows) {
        if (writes.then(write_row(row)).text.size() > bytes_in_a_round_trip)
            execute(std::exchange(writes, {}));
    }
    for (const auto& [table, column, ids] : changes.removals) {
        if (!columns_of(table).writable.contains(column))
            throw std::runtime_error{"the journal names an unknown column: " + printable(column)};
        writes.then(statement(sql::remove_rows, Sql{table}, Sql{column}, ids));
    }
    if (!writes.text.empty()) execute(writes);

    for (const auto& insertion : insert_events(changes.events, statement("?", position.sequence),
                                               statement("?", position.line_sequence), changes.time)) {
        try {
            execute(insertion);
        } catch (const MySqlError& error) {
            if (!error.duplicate_key()) throw;  // A restore of only some tables keeps the events.
        }
    }
}

void Replay::execute(const Sql& sql) {
    transaction_.write(Unjournalled::redis_has_it, sql);
}

/// Names from the journal reach SQL only if the database has such a table and column.
const Replay::Columns& Replay::columns_of(const std::string& table) {
    auto& columns = tables_[table];
    const bool ours = table.starts_with("seckill_") || table == "tb_voucher" ||
                      table == "tb_seckill_voucher" || table == "tb_voucher_order";
    if (ours && columns.key.empty()) {
        transaction_.query(statement(sql::writable_columns, table), [&](Row row) {
            std::string name;
            bool in_key = false;
            row.read(name, in_key);
            if (name.find('`') == std::string::npos) columns.writable.insert(name);
            if (in_key) columns.key.insert(name);
        });
    }
    if (columns.key.empty())
        throw std::runtime_error{"the journal names an unknown table: " + printable(table)};
    return columns;
}

/// By the primary key alone: ON DUPLICATE KEY could overwrite another order of the same buyer.
Sql Replay::write_row(const RowImage& image) {
    const auto& [table, row] = image;
    const auto& columns = columns_of(table);
    std::vector<Sql> names;
    std::vector<Sql> values;
    std::vector<Sql> assignments;
    Sql key{"TRUE"};
    for (const auto& [name, value] : row) {
        if (!columns.writable.contains(name)) continue;
        names.push_back({fmt::format("`{}`", name)});
        // As a number, a key of 19 digits is compared exactly.
        const auto whole = value && (name == "id" || name.ends_with("_id")) && name != "payment_id"
                               ? parse_integer(*value)
                               : std::nullopt;
        values.push_back(whole ? statement("?", *whole) : statement("?", value));
        assignments.push_back(statement("? = ?", names.back(), values.back()));
        if (columns.key.contains(name)) key.text += " AND " + assignments.back().text;
    }
    return statement(sql::update_image, Sql{table}, assignments, key, may_replace(image))
        .then(statement(sql::insert_image, Sql{table}, names, values, key));
}

}  // namespace seckill
