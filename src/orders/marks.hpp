#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "journal/transaction.hpp"
#include "model/order.hpp"

// The statements that change the state of stored orders.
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
std::set<SaleId> sales_of_orders(Reader& mysql, std::span<const OrderId> ids);
/// Returns those that are stored.
std::set<OrderId> lock_orders(Transaction& transaction, std::span<const OrderId> ids);

/// Those of the payment ids that some order has.
std::set<std::string> used_payments(Reader& mysql, std::span<const std::string_view> ids);

std::int64_t units_in(Reader& mysql, std::span<const Holder> orders);

/// These change locked orders. `mark_ended` moves them into a final state.
void mark_paid(Transaction& transaction, std::span<const PaidOrder> orders, std::string_view actor);
void mark_ended(Transaction& transaction, std::span<const Holder> orders, OrderState state,
                std::string_view actor);

}  // namespace seckill::orders
