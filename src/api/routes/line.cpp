#include <algorithm>
#include <array>
#include <map>

#include "api/routes/order_replies.hpp"
#include "line/entries.hpp"
#include "line/on_behalf.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::api {
namespace {

/// An entry stays `won` whatever becomes of its order.
std::map<OrderId, OrderState> states_of_orders(Reader& mysql, std::span<const PlacedEntry> entries) {
    std::vector<OrderId> ids;
    for (const auto& placed : entries) {
        if (placed.entry.order != OrderId{}) ids.push_back(placed.entry.order);
    }
    std::vector<Order> stored;
    if (!ids.empty()) orders::select_stored(mysql, {}, statement("o.id IN (?)", ids), stored);
    std::map<OrderId, OrderState> states;
    for (const auto& order : stored) states[order.id] = order.state;
    return states;
}

Reply list_entries(const Call& call, Stores& stores) {
    constexpr std::array states{"entered", "waiting", "won", "left", "lost", "all"};
    const auto& query = call.query();
    const auto state = query.text("state", 1000);
    if (state && std::ranges::find(states, *state) == states.end())
        throw Invalid{"state", "must be one of entered, waiting, won, left, lost, all"};
    const auto after = query.integer("after", 0, 2 * first_late_position).value_or(0);
    const auto limit = page_limit(query);
    const auto sale = find_sale(stores.mysql, call.id<SaleId>());
    if (!sale) return deny(Denial::no_such_sale);

    const auto page = line::list_entries(stores, *sale, state, after, limit);
    boost::json::array list;
    const auto order_states = states_of_orders(stores.mysql, page.entries);
    for (const auto& placed : page.entries) {
        auto view = to_json_with_buyer(placed);
        if (const auto found = order_states.find(placed.entry.order); found != order_states.end())
            view["orderState"] = name(found->second);
        list.push_back(std::move(view));
    }
    return success_page(std::move(list),
                        page.next ? std::optional{std::to_string(*page.next)} : std::nullopt);
}

Reply remove_entry(const Call& call, Stores& stores) {
    return line::remove_entry(stores, call.id<SaleId>(), read_ticket(call.second_parameter), call.actor)
        .map([](const PlacedEntry& entry) { return Result{success(to_json_with_buyer(entry))}; });
}

}  // namespace

std::span<const Route> line_routes() {
    // A buyer's own entry is with the purchase, in buyers.cpp, and the draw in public.cpp.
    static constexpr std::array routes{
        Route{"GET", "/admin/sales/{id}/line", Access::read, list_entries, Lane::slow},
        Route{"DELETE", "/admin/sales/{id}/line/{ticket}", Access::sales, remove_entry, Lane::slow,
              takes_nothing},
    };
    return routes;
}

}  // namespace seckill::api
