#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "journal/journal.hpp"

// An entry is JSON that holds whole rows, whatever their columns, so a new column needs no word here:
// {"time":ms,"rows":[[table,[column...],[[value...]...]]...],"events":[[feed,state,actor,count,packed]...],"deleted":[sale...]}
namespace seckill {

/// The entry for what the running transaction has noted.
std::string describe_changes(MySql& mysql);

/// A transaction that makes many sales calls this now and then, once their rows are final. One entry for all
/// of them would not fit MySQL's `max_allowed_packet`.
void end_journal_piece(MySql& mysql);

std::int64_t count_events(std::span<const Changes::Events> events, Feed feed);
/// The statements that store the events, so that the last of each feed gets the given number.
std::vector<Sql> insert_events(std::span<const Changes::Events> events, const Sql& last_of_orders,
                               const Sql& last_of_line, std::optional<Instant> time);

/// Writes entries back into MySQL, inside a transaction.
class Replay {
public:
    explicit Replay(MySql& mysql) : mysql_{mysql} {}

    /// Throws if the entry cannot be read or MySQL refuses a part of it.
    void apply(const JournalEntry& entry);

    [[nodiscard]] const std::set<SaleId>& sales() const { return sales_; }
    [[nodiscard]] std::int64_t order_events() const { return order_events_; }

private:
    struct Columns {
        std::set<std::string, std::less<>> writable;
        std::set<std::string, std::less<>> key;
    };
    using Values = std::map<std::string, std::optional<std::string>>;

    const Columns& columns_of(const std::string& table);
    Sql write_row(const std::string& table, const Values& row);

    MySql& mysql_;
    std::map<std::string, Columns> tables_;
    std::set<SaleId> sales_;
    std::int64_t order_events_ = 0;
};

}  // namespace seckill
