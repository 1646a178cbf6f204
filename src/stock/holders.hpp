#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "domain/audit.hpp"
#include "stock/connection.hpp"

namespace seckill::stock {

/// For at most some thousand buyers.
std::vector<domain::Holding> holdings(Connection& redis, domain::SaleId sale,
                                      std::span<const domain::BuyerId> buyers);

/// The orders that a buyer holds in one sale or in all, once the required replicas have them.
std::vector<domain::Win> wins_of(Connection& redis, domain::BuyerId buyer,
                                 std::optional<domain::SaleId> sale);

/// These visit a sale in chunks, with SCAN's guarantee: all who stay are seen, some perhaps twice.
void scan_holders(Connection& redis, domain::SaleId sale,
                  const std::function<void(std::span<const domain::BuyerId>)>& visit);

enum class Replicas : std::uint8_t { ignore, await };
void scan_order_ids(Connection& redis, domain::SaleId sale, Replicas replicas,
                    const std::function<void(std::span<const domain::Holder>)>& visit);

}  // namespace seckill::stock
