#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/sale.hpp"
#include "store/redis/connection.hpp"

// Reading a campaign's record, which campaign.lua describes.
namespace seckill {

/// Whether the record is complete, was made in this history, and has shares of its sales that add up.
/// `sales` are all of the campaign's.
bool campaign_record_is_sound(Redis& redis, std::span<const Sale> sales, std::string_view history);

/// Those of at most some thousand buyers of whom the record says something else than the sale's own keys.
std::vector<BuyerId> wrong_in_campaign(Redis& redis, KeyTag sale, std::span<const BuyerId> buyers);

}  // namespace seckill
