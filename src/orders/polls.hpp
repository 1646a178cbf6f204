#pragma once

#include <optional>
#include <span>
#include <vector>

#include "journal/stores.hpp"
#include "model/denial.hpp"
#include "orders/rows.hpp"

// Buyers' questions about their own orders, a batch at a time. Each filter has a buyer and a subject. Each
// gets an answer, or nothing if a store that it needs is away.
//
// Nothing is cached. A batch reads the stores after its questions have arrived, so an answer has every change
// that was confirmed before it was asked for.
namespace seckill::orders {

using PolledOrders = std::vector<std::optional<Answer<Order>>>;

/// Each filter has an id. `no_such_order` is not final, because only the active sales were asked:
/// `find_order` is.
PolledOrders poll_by_id(Stores& stores, std::span<const Filter> polls);

/// Each filter has a sale. The answer is the buyer's latest order in it.
PolledOrders poll_by_sale(Stores& stores, std::span<const Filter> polls);

/// A page of each buyer's orders, queued ones included.
std::vector<std::optional<std::vector<Order>>> poll_lists(Stores& stores, std::span<const Filter> polls);

}  // namespace seckill::orders
