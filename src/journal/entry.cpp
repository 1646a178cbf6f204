#include "journal/entry.hpp"

#include <utility>

#include <fmt/core.h>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/json/value_to.hpp>

#include "journal_sql.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill {
namespace {

namespace json = boost::json;

json::array image_of(MySql& mysql, const Changes::Rows& which) {
    json::array columns;
    json::array rows;
    mysql.query(statement(sql::select_image, Sql{std::string{which.table}}, which.where), [&](Row row) {
        if (columns.empty()) columns = json::array(row.columns().begin(), row.columns().end());
        auto& values = rows.emplace_back(json::array_kind).get_array();
        for (std::size_t at = 0; at < columns.size(); ++at) {
            std::optional<std::string> value;
            row.read(value);
            values.push_back(value ? json::value(*value) : json::value{});
        }
    });
    return {which.table, std::move(columns), std::move(rows)};
}

std::string text_at(const json::value& list, std::size_t at) {
    return std::string{list.at(at).as_string()};
}

}  // namespace

std::string describe_changes(MySql& mysql) {
    const auto& changes = mysql.changes();
    json::array images;
    if (!changes.sales.empty()) {
        images.push_back(image_of(mysql, {"tb_voucher", statement("id IN (?)", changes.sales)}));
        for (const auto* table : {"tb_seckill_voucher", "seckill_sale"})
            images.push_back(image_of(mysql, {table, statement("voucher_id IN (?)", changes.sales)}));
    }
    for (const auto& rows : changes.rows) images.push_back(image_of(mysql, rows));
    json::array events;
    for (const auto& [feed, state, actor, count, packed] : changes.events)
        events.push_back(json::array{static_cast<int>(feed), state, actor, count, packed});
    json::array deleted;
    for (const auto sale : changes.deleted_sales) deleted.emplace_back(number(sale));
    return json::serialize(json::object{{"time", current_time().time_since_epoch().count()},
                                        {"rows", std::move(images)},
                                        {"events", std::move(events)},
                                        {"deleted", std::move(deleted)}});
}

void end_journal_piece(MySql& mysql) {
    auto& changes = mysql.changes();
    if (changes.sales.empty()) return;
    auto events = std::exchange(changes.events, {});  // Only the last entry numbers events.
    changes.pieces.push_back({describe_changes(mysql), *changes.sales.rbegin()});
    changes = {.events = std::move(events), .pieces = std::move(changes.pieces)};
}

std::int64_t count_events(std::span<const Changes::Events> events, Feed feed) {
    std::int64_t count = 0;
    for (const auto& row : events) count += row.feed == feed ? row.count : 0;
    return count;
}

std::vector<Sql> insert_events(std::span<const Changes::Events> events, const Sql& last_of_orders,
                               const Sql& last_of_line, std::optional<Instant> time) {
    std::vector<Sql> statements;
    for (std::size_t at = 0; at < events.size(); ++at) {
        const auto& [feed, state, actor, count, packed] = events[at];
        const bool of_orders = feed == Feed::orders;
        statements.push_back(
            statement(sql::insert_event_row, Sql{of_orders ? "seckill_event" : "seckill_line_event"},
                      of_orders ? last_of_orders : last_of_line, count_events(events.subspan(at + 1), feed),
                      state, actor, packed, time));
    }
    return statements;
}

void Replay::apply(const JournalEntry& entry) {
    json::parse_options any_bytes;
    any_bytes.allow_invalid_utf8 = true;
    const auto body = json::parse(entry.body, {}, any_bytes);
    for (const auto& image : body.at("rows").as_array()) {
        Sql writes;
        for (const auto& values : image.at(2).as_array()) {
            Values row;
            for (std::size_t at = 0; at < values.as_array().size(); ++at)
                row[text_at(image.at(1), at)] =
                    values.at(at).is_null() ? std::nullopt : std::optional{text_at(values, at)};
            if (row.contains("voucher_id"))
                sales_.insert(parse_id<SaleId>(row["voucher_id"].value()).value());
            writes.then(write_row(text_at(image, 0), row));
            if (writes.text.size() > 1U << 20U) mysql_.execute(std::exchange(writes, {}));
        }
        if (!writes.text.empty()) mysql_.execute(writes);
    }
    for (const auto& sale : body.at("deleted").as_array()) delete_sale_rows(mysql_, SaleId{sale.as_int64()});

    std::vector<Changes::Events> events;
    for (const auto& row : body.at("events").as_array())
        events.push_back({static_cast<Feed>(row.at(0).as_int64()), text_at(row, 1), text_at(row, 2),
                          row.at(3).as_int64(), text_at(row, 4)});
    const Instant time{std::chrono::milliseconds{body.at("time").as_int64()}};
    for (const auto& insertion : insert_events(events, statement("?", entry.mark.sequence),
                                               statement("?", entry.mark.line_sequence), time)) {
        try {
            mysql_.execute(insertion);
        } catch (const MySqlError& error) {
            if (!error.duplicate_key()) throw;  // A restore of only some tables keeps the events.
        }
    }
    order_events_ += count_events(events, Feed::orders);
}

/// Names from the journal reach SQL only if the database has such a table and column.
const Replay::Columns& Replay::columns_of(const std::string& table) {
    auto& columns = tables_[table];
    const bool ours = table.starts_with("seckill_") || table == "tb_voucher" ||
                      table == "tb_seckill_voucher" || table == "tb_voucher_order";
    if (ours && columns.key.empty()) {
        mysql_.query(statement(sql::writable_columns, table), [&](Row row) {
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
Sql Replay::write_row(const std::string& table, const Values& row) {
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
    // Where two histories meet, a payment is never undone.
    const Sql condition{table != "tb_voucher_order" ? "TRUE"
                        : row.at("payment_id")      ? "(payment_id IS NULL OR status IN (2, 5))"
                                                    : "payment_id IS NULL"};
    return statement(sql::update_image, Sql{table}, assignments, key, condition)
        .then(statement(sql::insert_image, Sql{table}, names, values, key));
}

}  // namespace seckill
