#include "orders/events.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "base/text.hpp"
#include "journal/proof.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

Sql pruned_column_of(Feed feed) {
    return {feed == Feed::orders ? "pruned_sequence" : "pruned_line_sequence"};
}

void read_event_details(std::string_view details, Event& event) {
    event.cause = cause_of(event.state);
    if (details.empty()) return;
    const auto space = details.find(' ');
    event.cause = parse_cause(details.substr(0, space)).value();
    const auto figures = unpack_numbers(details.substr(space + 1));
    std::tie(event.units, event.amount) = std::pair{figures.at(0), figures.at(1)};
}

/// These are read from the order's row, so that storing an event stays cheap. Only `pay_by` ever changes
/// there. Returns the first event whose order has no row.
auto add_details(Reader& mysql, std::vector<Event>& events) {
    auto without_row = events.end();
    if (events.empty()) return without_row;
    std::map<std::pair<OrderId, BuyerId>, Event> details;
    const auto ids = events | std::views::transform([](const Event& event) { return event.order.order; });
    mysql.query(statement(sql::details_of_orders, ids), [&](Row row) {
        Event found;
        row.read(found.order.order, found.order.buyer, found.order.quantity, found.order.subject,
                 found.pay_value, found.sku, found.payment_id, found.pay_by);
        details.try_emplace({found.order.order, found.order.buyer}, found);
    });
    for (auto event = events.begin(); event != events.end(); ++event) {
        const auto found = details.find({event->order.order, event->order.buyer});
        if (found == details.end()) {
            without_row = std::min(without_row, event);
            continue;
        }
        const auto& row = found->second;
        std::tie(event->order.quantity, event->order.subject, event->pay_value, event->sku) =
            std::tie(row.order.quantity, row.order.subject, row.pay_value, row.sku);
        event->pay_by = row.pay_by;
        if (event->cause != Cause::store) event->payment_id = row.payment_id;
    }
    return without_row;
}

/// An event can outlive its order's row in a restore, and then waits until the keeper has stored the order
/// again. Only a row that will not come back, such as one that the shop deleted, leaves an event without
/// details.
void add_details_or_end(Reader& mysql, std::vector<Event>& events) {
    const auto without_row = add_details(mysql, events);
    if (without_row == events.end()) return;
    if (mysql.value(statement(sql::is_only_in_redis, without_row->order.sale)) != 1) {
        add_details(mysql, events);  // It may have come back just now.
        return;
    }
    if (without_row == events.begin()) throw WentBack{"an order that MySQL lost is being brought back"};
    events.erase(without_row, events.end());
}

}  // namespace

void append_events(Transaction& transaction, std::span<const Claim> orders, OrderState state,
                   std::string_view actor, std::string_view details) {
    EventRow* row = nullptr;
    for (const auto& order : orders) {
        if (is_rehearsal_buyer(order.buyer)) continue;
        if (row == nullptr || std::cmp_equal(row->count, events_in_a_row)) {
            row = &transaction.events().emplace_back(EventRow{.state = std::string{name(state)},
                                                              .actor = std::string{actor},
                                                              .details = std::string{details}});
        }
        for (const auto id : {number(order.sale), number(order.buyer), number(order.order)})
            append_packed(row->packed, id);
        ++row->count;
    }
}

std::string event_details(const Order& order, const HistoryEntry& change) {
    const bool is_whole = change.cause == cause_of(change.state) && change.units == order.quantity &&
                          (!moves_money(change.cause) || change.amount == order.pay_value);
    return is_whole ? ""
                    : fmt::format("{} {} {}", name(change.cause), change.units, change.amount.value_or(0));
}

Sql table_of(Feed feed) {
    return {feed == Feed::orders ? "seckill_event" : "seckill_line_event"};
}

std::int64_t last_sequence(Reader& mysql, Feed feed) {
    return mysql
        .value(statement(sql::last_sequence, Sql{feed == Feed::orders ? "last_sequence" : "line_sequence"}))
        .value_or(0);
}

std::vector<Event> read_bare_events(Reader& mysql, std::int64_t after, std::size_t limit) {
    std::vector<Event> events;
    mysql.query(
        statement(sql::events_after, after, limit + events_in_a_row, Sql{"seckill_event"}, Sql{"details"}),
        [&](Row row) {
            Event event{.currency = mysql.options().currency.code()};
            std::string state, packed, details;
            row.read(event.sequence, state, event.by, packed, event.time, details);
            event.state = parse_order_state(state).value();
            read_event_details(details, event);
            const auto ids = unpack_numbers(packed);
            event.sequence -= std::ssize(ids) / 3;
            for (std::size_t at = 0; at + 2 < ids.size() && events.size() < limit; at += 3) {
                event.order = {SaleId{ids[at]}, BuyerId{ids[at + 1]}, OrderId{ids[at + 2]}};
                if (++event.sequence > after) events.push_back(event);
            }
        });
    return events;
}

std::vector<Event> read_events(Reader& mysql, std::int64_t after, std::size_t limit) {
    auto events = read_bare_events(mysql, after, limit);
    add_details_or_end(mysql, events);
    return events;
}

std::int64_t last_pruned(Reader& mysql, Feed feed) {
    return mysql.value(statement(sql::last_sequence, pruned_column_of(feed))).value_or(0);
}

void prune_events(Transaction& transaction, Feed feed, std::chrono::seconds age,
                  std::optional<std::int64_t> at_most) {
    const auto table = table_of(feed);
    const auto last = transaction.value(statement(sql::last_old_event, table, age, at_most));
    if (last)
        transaction.write(Unjournalled::harmless_to_lose,
                          statement(sql::delete_events, table, last)
                              .then(statement(sql::note_pruning, pruned_column_of(feed), last)));
}

}  // namespace seckill::orders
