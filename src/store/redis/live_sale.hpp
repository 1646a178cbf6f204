#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/sale.hpp"
#include "store/redis/connection.hpp"

namespace seckill {

void add_inspection(redis::Request& request, const Keys& keys, KeyTag sale);
/// Nothing if Redis did not answer.
std::optional<LiveSale> read_inspection(const redis::Reply& reply);

LiveSale inspect(Redis& redis, KeyTag sale);
std::vector<std::optional<LiveSale>> try_inspect(Redis& redis, std::span<const KeyTag> sales);
std::vector<std::optional<LiveSale>> try_inspect(Redis& redis, std::span<const Sale> sales);

/// Where a sale is, for those who have not read its row. A campaign's sale leaves a pointer under its plain
/// name.
KeyTag locate(Redis& redis, SaleId sale);
/// Leaves out those for which Redis does not answer.
std::vector<KeyTag> try_locate(Redis& redis, std::span<const SaleId> sales);

/// Tells the relays and gateways of these sales. It must come before they open.
void enlist(Redis& redis, std::span<const KeyTag> sales);
/// All, or so many that are picked at random.
std::vector<KeyTag> listed_sales(Redis& redis, std::optional<std::size_t> sample = {});

/// Input and values for the sale's hash: those of its terms, and all.
std::vector<std::string> hash_of_terms(const Sale& sale);
std::vector<std::string> hash_of(const Sale& sale, bool beside_hmdp);

/// Throws if a change went to a master that has been replaced, and so has no effect. The sale's row is
/// locked.
void require_current_redis(Redis& redis, const redis::Reply& reply, const Sale& sale);

void remove_from_redis(Redis& redis, KeyTag sale);

}  // namespace seckill
