#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/order.hpp"
#include "records/connection.hpp"

namespace seckill::records {

struct OrderFilter {
    std::optional<domain::OrderId> id;
    std::optional<domain::SaleId> sale;
    std::optional<domain::BuyerId> buyer;
    std::optional<std::string> payment_id;
    std::optional<domain::OrderState> state;
    /// The list goes on from here, in its direction.
    std::optional<domain::OrderId> after;
    bool newest_first = false;
    std::size_t limit = 100;
};

/// Stored and rejected orders. Where both have one id, the stored one comes first.
std::vector<domain::Order> find_orders(Connection& mysql, const OrderFilter& filter);

/// Makes one page of orders from several sources.
void sort_and_cut(std::vector<domain::Order>& orders, const OrderFilter& filter);

struct Payment {
    std::string id;
    std::optional<std::int64_t> type;
    std::optional<std::int64_t> amount;
};

std::optional<domain::OrderId> order_of_payment(Connection& mysql, std::string_view payment_id);

/// Sales with unpaid orders past their deadline. With `java_stores`, it first gives a deadline to the orders
/// that the Java app stored in sales that have one.
std::vector<domain::SaleId> sales_with_due_orders(Connection& mysql, bool java_stores);

// What follows belongs in a transaction.

void lock_order(Connection& mysql, domain::OrderId id);
/// Up to `limit` of a sale's due orders, locked.
std::vector<domain::Holder> lock_due_orders(Connection& mysql, domain::SaleId sale, std::size_t limit);

void mark_paid(Connection& mysql, const domain::Order& order, const Payment& payment, std::string_view actor);
/// Moves locked orders into a final state.
void mark_ended(Connection& mysql, std::span<const domain::Holder> orders, domain::OrderState state,
                std::string_view actor);

}  // namespace seckill::records
