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
    std::optional<std::string> payment_id;
    std::optional<OrderState> state;
    /// The list goes on from here, in its direction.
    std::optional<OrderId> after;
    bool newest_first = false;
    std::size_t limit = 100;
};

/// Stored and rejected orders. Where both have one id, the stored one comes first.
std::vector<Order> find_stored(MySql& mysql, const Filter& filter);

/// Makes one page of orders from several sources.
void sort_and_cut(std::vector<Order>& orders, const Filter& filter);

struct Payment {
    std::string id;
    std::optional<std::int64_t> type;
    std::optional<std::int64_t> amount;
};

std::optional<OrderId> order_of_payment(MySql& mysql, std::string_view payment_id);

// What follows belongs in a transaction.

void lock_order(MySql& mysql, OrderId id);

std::int64_t units_in(MySql& mysql, std::span<const Holder> orders);

void mark_paid(MySql& mysql, const Order& order, const Payment& payment, std::string_view actor);
/// Moves locked orders into a final state.
void mark_ended(MySql& mysql, std::span<const Holder> orders, OrderState state, std::string_view actor);

}  // namespace seckill::orders
