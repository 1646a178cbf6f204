#pragma once

#include <optional>
#include <vector>

#include "domain/denial.hpp"
#include "domain/order.hpp"
#include "operations/stores.hpp"
#include "records/orders.hpp"

namespace seckill::operations {

/// With a buyer in the filter, queued orders are found too.
std::vector<domain::Order> find_orders(Stores& stores, const records::OrderFilter& filter);

/// Denies with `order_queued` if the id may be on its way. For a buyer, only their own orders exist.
domain::Answer<domain::Order> find_order(Stores& stores, domain::OrderId id,
                                         std::optional<domain::BuyerId> buyer);

domain::Answer<domain::Order> latest_order(Stores& stores, domain::SaleId sale, domain::BuyerId buyer);

}  // namespace seckill::operations
