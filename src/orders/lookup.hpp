#pragma once

#include <optional>
#include <vector>

#include "model/denial.hpp"
#include "model/order.hpp"
#include "orders/rows.hpp"
#include "store/stores.hpp"

namespace seckill::orders {

/// With a buyer in the filter, queued orders are found too.
std::vector<Order> find_orders(Stores& stores, const Filter& filter);

/// Denies with `order_queued` if the id may be on its way. For a buyer, only their own orders exist.
Answer<Order> find_order(Stores& stores, OrderId id, std::optional<BuyerId> buyer);

Answer<Order> latest_order(Stores& stores, SaleId sale, BuyerId buyer);

}  // namespace seckill::orders
