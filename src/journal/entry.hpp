#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/feed.hpp"
#include "model/ids.hpp"
#include "store/mysql/reader.hpp"

// An entry of the journal is JSON that holds whole rows, whatever their columns, so a new column needs no
// word here:
//
//     {"time": ms,
//      "rows": [[table, [column...], [[value...]...]]...],
//      "events": [[feed, state, actor, count, packed, details if any]...],
//      "removed": [[table, column, [id...]]...]}
namespace seckill {

/// Orders and lines each have a feed of events, with a sequence of its own.
/// One row of a feed, which holds many like events.
struct EventRow {
    Feed feed = Feed::orders;
    std::string state;
    std::string actor;
    std::int64_t count = 0;
    std::string packed;
    /// Only in the feed of orders; see orders/events.hpp.
    std::string details;
};

/// Some rows of a table, which are read when the entry is made.
struct Rows {
    std::string_view table;
    Sql where;
    /// Any choice must have the primary key, and each column that has no default.
    std::string_view columns = "*";
};

/// The rows of a table in which a column has one of these values.
struct Removal {
    std::string table;
    std::string column;
    std::vector<std::int64_t> ids;
};

struct RowImage {
    std::string table;
    std::map<std::string, std::optional<std::string>, std::less<>> values;

    /// Nothing if the row has no such column, or no whole number in it.
    [[nodiscard]] std::optional<std::int64_t> number(std::string_view column) const;
};

/// The `known` rows go first, so that a row which is also read ends up as it was read.
std::string write_changes(Reader& mysql, Instant time, std::span<const RowImage> known,
                          std::span<const Rows> rows, std::span<const EventRow> events,
                          std::span<const Removal> removals);

struct Changes {
    Instant time;
    std::vector<RowImage> rows;
    std::vector<EventRow> events;
    std::vector<Removal> removals;

    /// The highest id among its orders.
    [[nodiscard]] OrderId newest_order() const;
};

/// Also reads the entries of earlier releases. Throws on any other text.
Changes read_changes(std::string_view body);
OrderId newest_order_in(std::string_view body);
std::string write_changes(const Changes& changes);

/// Every row of a sale that never had a buyer.
std::vector<Removal> removal_of_sale(SaleId sale);

std::int64_t count_events(std::span<const EventRow> events, Feed feed);

/// The statements that store the events, so that the last of each feed gets the given number.
std::vector<Sql> insert_events(std::span<const EventRow> events, const Sql& last_of_orders,
                               const Sql& last_of_line, std::optional<Instant> time);

}  // namespace seckill
