#include "http/routes/order_replies.hpp"

#include <fmt/format.h>

namespace seckill::http {

records::OrderFilter read_order_filter(const Fields& query) {
    records::OrderFilter filter{.after = query.id<domain::OrderId>("after"), .limit = page_limit(query)};
    if (const auto state = query.text("state", 1000)) {
        filter.state = domain::parse_order_state(*state);
        if (!filter.state)
            throw domain::Invalid{
                "state", fmt::format("must be one of {}", fmt::join(domain::order_state_names, ", "))};
    }
    return filter;
}

Reply order_page(const Call& call, operations::Stores& stores, const records::OrderFilter& filter) {
    const auto orders = operations::find_orders(stores, filter);
    const auto next =
        orders.size() < filter.limit ? std::nullopt : std::optional{std::to_string(number(orders.back().id))};
    return success_page(to_json_list(orders, call.zone()), next);
}

Reply order_reply(const Call& call, const domain::Answer<domain::Order>& order) {
    if (!order) return tl::unexpected{order.error()};
    return success(to_json(*order, call.zone()));
}

}  // namespace seckill::http
