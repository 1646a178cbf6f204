#pragma once

#include <optional>
#include <string>

#include "journal/stores.hpp"
#include "model/sale.hpp"

// The Java app's wins that have no row yet. Redis knows only their buyers, so they cannot be stored from
// here, and nothing tells one that is on its way from one that the app has lost.
namespace seckill::hmdp {

/// Remembers for an hour that it sold a sale while `shop.shared` was off, so that `doctor` can tell.
void note_unannounced_sale(Redis& redis, SaleId sale);
std::optional<SaleId> noted_unannounced_sale(Redis& redis);

/// The holders of a sale who have neither an order id in Redis nor a row in MySQL.
std::vector<BuyerId> unstored_winners(Stores& stores, KeyTag sale);

/// Why some of those may still get their row; nothing if every queue that a known fork uses is empty. If the
/// app is running, this watches it for two seconds.
std::optional<std::string> why_wins_may_arrive(Stores& stores, KeyTag sale);

}  // namespace seckill::hmdp
