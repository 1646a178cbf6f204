#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "domain/order.hpp"
#include "records/connection.hpp"

/// Counting and walking the orders of one sale.
namespace seckill::records {

struct OrderBrief {
    domain::BuyerId buyer{};
    domain::OrderId id{};
    domain::OrderState state = domain::OrderState::unpaid;
};

std::int64_t count_live(Connection& mysql, domain::SaleId sale);
/// Buyers with a stored order in any state.
std::int64_t count_buyers(Connection& mysql, domain::SaleId sale);
std::int64_t count_rejected(Connection& mysql, domain::SaleId sale);
/// Every state but `queued`.
std::map<domain::OrderState, std::int64_t> count_states(Connection& mysql, domain::SaleId sale);

/// In pages, by id. Rejected orders are left out.
void for_orders_of_sale(Connection& mysql, domain::SaleId sale,
                        const std::function<void(std::span<const OrderBrief>)>& visit);

/// Of its stored orders, newest first.
std::vector<domain::OrderId> newest_order_ids(Connection& mysql, domain::SaleId sale, std::size_t most);

/// Rejected ones too.
std::vector<OrderBrief> orders_of_buyers(Connection& mysql, domain::SaleId sale,
                                         std::span<const domain::BuyerId> buyers);

}  // namespace seckill::records
