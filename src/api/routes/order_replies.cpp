#include "api/routes/order_replies.hpp"

#include <fmt/format.h>

namespace seckill::api {

orders::Filter read_order_filter(const Input& query) {
    orders::Filter filter{.after = query.id<OrderId>("after"), .limit = page_limit(query)};
    if (const auto state = query.text("state", 1000)) {
        filter.state = parse_order_state(*state);
        if (!filter.state)
            throw Invalid{"state", fmt::format("must be one of {}", fmt::join(order_state_names, ", "))};
    }
    return filter;
}

http::Response order_page(const Call& call, const std::vector<Order>& orders, std::size_t limit) {
    const auto next =
        orders.size() < limit ? std::nullopt : std::optional{std::to_string(number(orders.back().id))};
    return success_page(to_json_list(orders, call.zone()), next);
}

Reply order_page(const Call& call, Stores& stores, const orders::Filter& filter) {
    return order_page(call, orders::find_orders(stores, filter), filter.limit);
}

}  // namespace seckill::api
