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

/// Whether to return only what the required replicas have, or throw.
enum class Replicas : std::uint8_t { ignore, await };

/// The orders that a buyer holds in one sale or in all.
std::vector<domain::Win> wins_of(Connection& redis, domain::BuyerId buyer, std::optional<domain::SaleId> sale,
                                 Replicas replicas);

/// These visit a sale in chunks, with SCAN's guarantee: all who stay are seen, some perhaps twice.
void scan_holders(Connection& redis, domain::SaleId sale,
                  const std::function<void(std::span<const domain::BuyerId>)>& visit);

void scan_order_ids(Connection& redis, domain::SaleId sale, Replicas replicas,
                    const std::function<void(std::span<const domain::Holder>)>& visit);

}  // namespace seckill::stock
