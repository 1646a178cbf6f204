#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "journal/records.hpp"
#include "model/order.hpp"

/// Counting and walking the orders of one sale.
namespace seckill::orders {

struct Brief {
    BuyerId buyer{};
    OrderId id{};
    OrderState state = OrderState::unpaid;
    /// As it was won, and what it has not been refunded of that.
    std::int64_t quantity = 1;
    std::int64_t kept_units = 1;
    std::string subject;
    std::int64_t sku_number = 0;
    /// Of all its units. The Java app stores none.
    std::optional<std::int64_t> pay_value;
    Ticket ticket{};
};

std::int64_t count_rejected(Reader& mysql, SaleId sale);
/// Every state but `queued`.
std::map<OrderState, std::int64_t> count_states(Records& mysql, SaleId sale);

/// In pages, by id. Rejected orders are left out.
void for_orders_of_sale(Reader& mysql, SaleId sale, const std::function<void(std::span<const Brief>)>& visit);

/// Of its stored orders, newest first.
std::vector<OrderId> newest_order_ids(Reader& mysql, SaleId sale, std::size_t most);

/// Rejected ones too.
std::vector<Brief> orders_of_buyers(Reader& mysql, SaleId sale, std::span<const BuyerId> buyers);

}  // namespace seckill::orders
