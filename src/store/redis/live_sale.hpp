#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/sale.hpp"
#include "store/redis/connection.hpp"

namespace seckill {

void add_inspection(redis::Request& request, const Keys& keys, SaleId sale);
/// Nothing if Redis did not answer.
std::optional<LiveSale> read_inspection(const redis::Reply& reply);

LiveSale inspect(Redis& redis, SaleId sale);
std::vector<std::optional<LiveSale>> try_inspect(Redis& redis, std::span<const Sale> sales);

/// Tells the relays of these sales. It must come before they open.
void enlist(Redis& redis, std::span<const SaleId> sales);
std::vector<SaleId> listed_sales(Redis& redis);

/// Input and values for the sale's hash: those of its terms, and all.
std::vector<std::string> hash_of(const Terms& terms);
std::vector<std::string> hash_of(const Sale& sale, bool beside_hmdp);

void remove_from_redis(Redis& redis, SaleId sale);

}  // namespace seckill
