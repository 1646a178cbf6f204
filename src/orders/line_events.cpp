#include "orders/line_events.hpp"

#include <map>
#include <ranges>
#include <tuple>
#include <utility>

#include "base/text.hpp"
#include "orders/events.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

/// For each ticket that is on record: whether its end has been told.
std::map<Ticket, bool> told_of(Reader& mysql, SaleId sale, std::span<const Entry> entries) {
    std::map<Ticket, bool> told;
    // While a crowd enters, nothing is on record yet, and one cheap question spares a million look-ups.
    if (!mysql.value(statement(sql::any_told_entry, sale))) return told;
    mysql.query(statement(sql::told_entries, sale, entries | std::views::transform(&Entry::ticket)),
                [&](Row row) {
                    Ticket ticket{};
                    row.read(ticket);
                    row.read(told[ticket]);
                });
    return told;
}

void append_line_event(std::vector<EventRow>& rows, SaleId sale, const Entry& entry) {
    if (rows.empty() || rows.back().feed != Feed::line || std::cmp_equal(rows.back().count, events_in_a_row))
        rows.push_back({.feed = Feed::line});
    append_packed(rows.back().packed, number(sale));
    append_packed(rows.back().packed, entry);
    ++rows.back().count;
}

}  // namespace

void append_line_events(Transaction& transaction, SaleId sale, std::span<const Entry> entries,
                        Arrival arrival) {
    auto told = told_of(transaction, sale, entries);
    std::vector<std::tuple<SaleId, Ticket, bool>> to_record;
    for (const auto& entry : entries) {
        const bool ends = entry.state != EntryState::waiting;
        const auto known = told.find(entry.ticket);
        if (is_rehearsal_buyer(entry.buyer) || (known != told.end() && (known->second || !ends))) continue;
        append_line_event(transaction.events(), sale, entry);
        if (!ends && arrival == Arrival::queued) continue;  // The table of pieces catches a redelivery.
        told[entry.ticket] = ends;
        to_record.emplace_back(sale, entry.ticket, ends);
    }
    if (!to_record.empty())
        transaction.write(Unjournalled::redis_has_it, statement(sql::note_told_entries, to_record));
}

std::vector<LineEvent> read_line_events(Reader& mysql, std::int64_t after, std::size_t limit) {
    std::vector<LineEvent> events;
    mysql.query(
        statement(sql::events_after, after, limit + events_in_a_row, Sql{"seckill_line_event"}, Sql{"NULL"}),
        [&](Row row) {
            std::int64_t last = 0;
            std::string state, actor, packed;
            Instant time;
            row.read(last, state, actor, packed, time);
            std::vector<LineEvent> of_row;
            for (std::string_view words = packed; !words.empty();)
                of_row.push_back({0, SaleId{take_number(words)}, take_entry(words), time});
            auto sequence = last - std::ssize(of_row);
            for (auto& event : of_row) {
                event.sequence = ++sequence;
                if (sequence > after && events.size() < limit) events.push_back(std::move(event));
            }
        });
    return events;
}

}  // namespace seckill::orders
