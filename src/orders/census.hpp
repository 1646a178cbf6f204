#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/order.hpp"
#include "store/mysql/connection.hpp"

/// Counting and walking the orders of one sale.
namespace seckill::orders {

struct Brief {
    BuyerId buyer{};
    OrderId id{};
    OrderState state = OrderState::unpaid;
    std::int64_t quantity = 1;
    std::string subject;
    std::int64_t sku_number = 0;
};

std::int64_t count_rejected(MySql& mysql, SaleId sale);
/// Every state but `queued`.
std::map<OrderState, std::int64_t> count_states(MySql& mysql, SaleId sale);

/// In pages, by id. Rejected orders are left out.
void for_orders_of_sale(MySql& mysql, SaleId sale, const std::function<void(std::span<const Brief>)>& visit);

/// Of its stored orders, newest first.
std::vector<OrderId> newest_order_ids(MySql& mysql, SaleId sale, std::size_t most);

/// Rejected ones too.
std::vector<Brief> orders_of_buyers(MySql& mysql, SaleId sale, std::span<const BuyerId> buyers);

}  // namespace seckill::orders
