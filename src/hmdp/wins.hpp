#pragma once

#include <optional>
#include <string>

#include "journal/stores.hpp"
#include "model/sale.hpp"

// The Java app's wins that have no row yet. Redis knows only their buyers, so they cannot be stored from
// here, and nothing tells one that is on its way from one that the app has lost.
namespace seckill::hmdp {

/// Whether a sale that is not known to be shared looks as the app's script leaves it: a unit is taken for
/// each holder, but some holders have no order id.
bool has_sold_unannounced(const LiveSale& live);

/// Remembers that for an hour, so that `doctor` can tell.
void note_unannounced_sale(Redis& redis, SaleId sale);
std::optional<SaleId> noted_unannounced_sale(Redis& redis);

/// The holders of a sale who have neither an order id in Redis nor a row in MySQL.
std::vector<BuyerId> unstored_winners(Stores& stores, Place sale);

/// Why some of those may still get their row; nothing if every queue that a known fork uses is empty. If the
/// app is running, this watches it for two seconds.
std::optional<std::string> why_wins_may_arrive(Stores& stores, Place sale);

}  // namespace seckill::hmdp
