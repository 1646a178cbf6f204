#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/order.hpp"
#include "store/mysql/connection.hpp"

// The statements that change the state of stored orders. All belong in a transaction.
namespace seckill::orders {

struct Payment {
    std::string id;
    std::optional<std::int64_t> type;
    std::optional<std::int64_t> amount;
};

struct PaidOrder {
    Claim order;
    Payment payment;
};

/// The sales of those of the orders that are stored.
std::set<SaleId> sales_of_orders(MySql& mysql, std::span<const OrderId> ids);
/// Returns those that are stored.
std::set<OrderId> lock_orders(MySql& mysql, std::span<const OrderId> ids);

/// Those of the payment ids that some order has.
std::set<std::string> used_payments(MySql& mysql, std::span<const std::string_view> ids);

std::int64_t units_in(MySql& mysql, std::span<const Holder> orders);

/// These change locked orders, and note them for the journal. `mark_ended` moves them into a final state.
void mark_paid(MySql& mysql, std::span<const PaidOrder> orders, std::string_view actor);
void mark_ended(MySql& mysql, std::span<const Holder> orders, OrderState state, std::string_view actor);

}  // namespace seckill::orders
