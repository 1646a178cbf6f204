#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/order.hpp"
#include "store/mysql/connection.hpp"

namespace seckill::orders {

struct Filter {
    std::optional<OrderId> id;
    std::optional<SaleId> sale;
    std::optional<BuyerId> buyer;
    /// With a buyer, it is `Buyer::subject`: both must agree.
    std::optional<std::string> subject;
    std::optional<std::string> sku;
    /// Created from then, and before then.
    std::optional<Instant> from;
    std::optional<Instant> to;
    /// By the time in the id. The Java app's ids are off by its zone, so its orders go by their creation.
    std::optional<Instant> won_from;
    std::optional<Instant> won_to;
    std::optional<Instant> paid_from;
    std::optional<Instant> paid_to;
    std::optional<std::string> campaign;
    std::optional<std::string> payment_id;
    std::optional<OrderState> state;
    /// The list goes on from here, in its direction.
    std::optional<OrderId> after;
    bool newest_first = false;
    std::size_t limit = 100;
};

/// Stored and rejected orders. Where both have one id, the stored one comes first.
std::vector<Order> find_stored(Reader& mysql, const Filter& filter);

/// An order does not know its campaign, so that is left to the caller.
bool fits(const Order& order, const Filter& filter);

/// Makes one page of orders from several sources.
void sort_and_cut(std::vector<Order>& orders, const Filter& filter);

std::optional<OrderId> order_of_payment(Reader& mysql, std::string_view payment_id);

/// These add the orders that `which` selects. It is what follows WHERE, for a table named `o`.
void select_stored(Reader& mysql, const Sql& index, const Sql& which, std::vector<Order>& orders);
void select_rejected(Reader& mysql, const Sql& which, std::vector<Order>& orders);

struct LockedOrders {
    /// Those that are stored.
    std::vector<Order> orders;
    /// MySQL's clock, if there are any.
    std::optional<Instant> now;
};

/// Reads orders by their primary key, and locks them until the transaction ends.
LockedOrders lock_stored(Reader& transaction, std::span<const OrderId> ids);

}  // namespace seckill::orders
