#pragma once

#include <optional>
#include <vector>

#include "journal/stores.hpp"
#include "model/buyer.hpp"
#include "model/denial.hpp"
#include "model/order.hpp"
#include "model/sale.hpp"
#include "orders/rows.hpp"

// Unless an order's id leads straight to its row, looking it up is always the same: ask Redis what the buyer
// holds (held_wins.hpp), then MySQL for the rows. This file does it for one request, in every sale, and
// polls.hpp for a batch, in the active sales.
namespace seckill::orders {

/// Only what belongs to the buyer, if there is one.
Filter owned_by(const std::optional<Buyer>& buyer, Filter filter);

/// A win that has no row yet. `sale` is null if MySQL cannot tell of it, and is then not asked.
Order queued_order(Reader& mysql, const Claim& win, const Sale* sale);

/// With a buyer in the filter, queued orders are found too.
std::vector<Order> find_orders(Stores& stores, const Filter& filter);

/// Denies with `order_queued` if the id may be on its way. For a buyer, only their own orders exist.
Answer<Order> find_order(Stores& stores, OrderId id, const std::optional<Buyer>& buyer);

}  // namespace seckill::orders
