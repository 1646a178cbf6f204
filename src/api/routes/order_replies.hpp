#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "api/envelope.hpp"
#include "api/order_batches.hpp"
#include "api/route.hpp"
#include "api/views.hpp"
#include "orders/lookup.hpp"

/// What the routes about orders have in common.
namespace seckill::api {

inline std::size_t page_limit(const Input& query) {
    return static_cast<std::size_t>(query.integer("limit", 1, 1000).value_or(100));
}

/// From `state`, `after` and `limit`.
orders::Filter read_order_filter(const Input& query);

http::Response order_page(const Call& call, const std::vector<Order>& orders, std::size_t limit);
Reply order_page(const Call& call, Stores& stores, const orders::Filter& filter);

}  // namespace seckill::api
