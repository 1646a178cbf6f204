#include "journal/entry.hpp"

#include <algorithm>
#include <ranges>

#include <boost/json.hpp>

#include "journal_sql.hpp"

namespace seckill {
namespace {

namespace json = boost::json;

void add_rows_read_from_mysql(json::array& images, Reader& mysql, const Rows& which) {
    json::array columns(images.storage());
    json::array rows(images.storage());
    mysql.query(statement(sql::select_image, Sql{std::string{which.columns}}, Sql{std::string{which.table}},
                          which.where),
                [&](Row row) {
                    if (columns.empty())
                        columns.insert(columns.end(), row.columns().begin(), row.columns().end());
                    auto& values = rows.emplace_back(json::array_kind).get_array();
                    values.resize(columns.size());
                    for (auto& value : values) {
                        std::optional<std::string_view> text;
                        row.read(text);
                        if (text) value = *text;
                    }
                });
    images.push_back(json::array({which.table, std::move(columns), std::move(rows)}, images.storage()));
}

std::string text_at(const json::value& list, std::size_t at) {
    return std::string{list.at(at).as_string()};
}

void add_known_rows(json::array& images, std::span<const RowImage> rows) {
    for (const RowImage* last = nullptr; const auto& row : rows) {
        const auto columns = row.values | std::views::keys;
        if (last == nullptr || last->table != row.table ||
            !std::ranges::equal(columns, last->values | std::views::keys)) {
            json::array names;
            for (const auto& column : columns) names.emplace_back(column);
            images.push_back(json::array{row.table, std::move(names), json::array{}});
        }
        last = &row;
        auto& values = images.back().at(2).as_array().emplace_back(json::array_kind).get_array();
        values.reserve(row.values.size());
        for (const auto& text : row.values | std::views::values) {
            auto& value = values.emplace_back(nullptr);
            if (text) value = *text;
        }
    }
}

void read_images(const json::value& image, std::vector<RowImage>& rows) {
    for (const auto& values : image.at(2).as_array()) {
        auto& row = rows.emplace_back(RowImage{text_at(image, 0)});
        for (std::size_t at = 0; at < values.as_array().size(); ++at)
            row.values[text_at(image.at(1), at)] =
                values.at(at).is_null() ? std::nullopt : std::optional{text_at(values, at)};
        // The rows of schema 8 and before change as migration 009 changes those in the table.
        if (row.values.contains("retired_with_rules") && row.number("ruled") == 1)
            row.values["retired"] = row.values["retired_with_rules"];
    }
}

std::string serialize_entry(Instant time, json::array images, std::span<const EventRow> events,
                            std::span<const Removal> removals) {
    json::array event_rows;
    for (const auto& [feed, state, actor, count, packed, details] : events) {
        event_rows.push_back(json::array{static_cast<int>(feed), state, actor, count, packed});
        if (!details.empty()) event_rows.back().get_array().emplace_back(details);
    }
    json::array removed;
    for (const auto& [table, column, ids] : removals)
        removed.push_back(json::array{table, column, json::array(ids.begin(), ids.end())});
    json::object entry(images.storage());
    entry["time"] = time.time_since_epoch().count();
    entry["rows"] = std::move(images);
    entry["events"] = std::move(event_rows);
    if (!removed.empty()) entry["removed"] = std::move(removed);
    return json::serialize(entry);
}

}  // namespace

std::string write_changes(Reader& mysql, Instant time, std::span<const RowImage> known,
                          std::span<const Rows> rows, std::span<const EventRow> events,
                          std::span<const Removal> removals) {
    json::monotonic_resource memory;
    json::array images(&memory);
    add_known_rows(images, known);
    for (const auto& which : rows) add_rows_read_from_mysql(images, mysql, which);
    return serialize_entry(time, std::move(images), events, removals);
}

std::string write_changes(const Changes& changes) {
    json::array images;
    add_known_rows(images, changes.rows);
    return serialize_entry(changes.time, std::move(images), changes.events, changes.removals);
}

std::optional<std::int64_t> RowImage::number(std::string_view column) const {
    const auto found = values.find(column);
    return found == values.end() || !found->second ? std::nullopt : parse_integer(*found->second);
}

OrderId Changes::newest_order() const {
    OrderId newest{};
    for (const auto& row : rows) {
        if (row.table == "tb_voucher_order") newest = std::max(newest, OrderId{row.number("id").value_or(0)});
    }
    return newest;
}

Changes read_changes(std::string_view body) {
    json::parse_options any_bytes;
    any_bytes.allow_invalid_utf8 = true;
    auto entry = std::move(json::parse(body, {}, any_bytes).as_object());
    Changes changes{.time = Instant{std::chrono::milliseconds{entry.at("time").as_int64()}}};
    for (const auto& image : entry.at("rows").as_array()) read_images(image, changes.rows);
    for (const auto& row : entry.at("events").as_array())
        changes.events.push_back({static_cast<Feed>(row.at(0).as_int64()), text_at(row, 1), text_at(row, 2),
                                  row.at(3).as_int64(), text_at(row, 4),
                                  row.as_array().size() > 5 ? text_at(row, 5) : ""});
    if (const auto* const removed = entry.if_contains("removed")) {
        for (const auto& each : removed->as_array())
            changes.removals.push_back(
                {text_at(each, 0), text_at(each, 1), json::value_to<std::vector<std::int64_t>>(each.at(2))});
    }
    // Release 0.2.0 removed nothing but whole sales.
    if (const auto* const deleted = entry.if_contains("deleted")) {
        for (const auto& sale : deleted->as_array())
            std::ranges::move(removal_of_sale(SaleId{sale.as_int64()}), std::back_inserter(changes.removals));
    }
    return changes;
}

OrderId newest_order_in(std::string_view body) {
    // Everybody who commits just after an import reads its entries, which are large and have no order.
    // Parsing them doubles the longest wait of an order beside an import.
    if (body.find("tb_voucher_order") == std::string_view::npos) return {};
    return read_changes(body).newest_order();
}

std::vector<Removal> removal_of_sale(SaleId sale) {
    std::vector<Removal> removals;
    for (const auto* table : {"seckill_sale", "tb_seckill_voucher", "seckill_restock", "seckill_draw",
                              "seckill_manifest", "seckill_former_sku"})
        removals.push_back({table, "voucher_id", {number(sale)}});
    removals.push_back({"tb_voucher", "id", {number(sale)}});
    return removals;
}

std::int64_t count_events(std::span<const EventRow> events, Feed feed) {
    std::int64_t count = 0;
    for (const auto& row : events) count += row.feed == feed ? row.count : 0;
    return count;
}

std::vector<Sql> insert_events(std::span<const EventRow> events, const Sql& last_of_orders,
                               const Sql& last_of_line, std::optional<Instant> time) {
    std::vector<Sql> statements;
    for (std::size_t at = 0; at < events.size(); ++at) {
        const auto& [feed, state, actor, count, packed, details] = events[at];
        const bool of_orders = feed == Feed::orders;
        statements.push_back(
            statement(sql::insert_event_row, Sql{of_orders ? "seckill_event" : "seckill_line_event"},
                      of_orders ? last_of_orders : last_of_line, count_events(events.subspan(at + 1), feed),
                      state, actor, packed, time, details.empty() ? Sql{} : Sql{", details"},
                      details.empty() ? Sql{} : statement(", ?", details)));
    }
    return statements;
}

}  // namespace seckill
