#include "orders/events.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

constexpr std::size_t events_in_a_row = 1000;

}  // namespace

void append_events(MySql& mysql, std::span<const Claim> orders, OrderState state, std::string_view actor) {
    for (std::size_t at = 0; at < orders.size(); at += events_in_a_row) {
        Changes::Events row{.state = std::string{name(state)}, .actor = std::string{actor}};
        for (const auto& order : orders.subspan(at, std::min(events_in_a_row, orders.size() - at))) {
            for (const auto id : {number(order.sale), number(order.buyer), number(order.order)})
                append_packed(row.packed, id);
            ++row.count;
        }
        mysql.changes().events.push_back(std::move(row));
    }
}

std::int64_t last_sequence(MySql& mysql) {
    return mysql.value(statement(sql::last_sequence)).value_or(0);
}

std::vector<Event> read_events(MySql& mysql, std::int64_t after, std::size_t limit) {
    std::vector<Event> events;
    mysql.query(statement(sql::events_after, after, limit + events_in_a_row), [&](Row row) {
        Event event;
        std::string state, packed;
        row.read(event.sequence, state, event.by, packed, event.time);
        event.state = parse_order_state(state).value();
        const auto ids = unpack_numbers(packed);
        event.sequence -= std::ssize(ids) / 3;
        for (std::size_t at = 0; at + 2 < ids.size() && events.size() < limit; at += 3) {
            event.order = {SaleId{ids[at]}, BuyerId{ids[at + 1]}, OrderId{ids[at + 2]}};
            if (++event.sequence > after) events.push_back(event);
        }
    });
    return events;
}

void prune_events(MySql& mysql, std::chrono::seconds age) {
    if (const auto last = mysql.value(statement(sql::last_old_event, age)))
        mysql.execute(statement(sql::delete_events, last));
}

}  // namespace seckill::orders
