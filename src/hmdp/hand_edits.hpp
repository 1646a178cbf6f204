#pragma once

#include <cstdint>

#include "journal/stores.hpp"
#include "model/sale.hpp"

// The Java app cannot restock or stop a sale, so its operators set the stock by hand, in MySQL and in Redis.
namespace seckill::hmdp {

/// By how many units each side's stock is above what the total and the orders account for.
struct HandEdit {
    std::int64_t in_mysql = 0;
    std::int64_t in_redis = 0;
};

/// Looks at a locked sale. An edit on which both sides agree becomes a restock, and a stock that was set to 0
/// marks the sale as closed by hand until it has a stock again. Returns what is left unexplained.
HandEdit review_hand_edits(Stores& stores, Transaction& transaction, Sale& sale);

/// Before a restock reopens a sale that was closed by hand: takes the units that were held back out of its
/// total.
void withdraw_closed_units(Stores& stores, Transaction& transaction, Sale& sale);

/// The review in a transaction of its own. Returns whether the sale is closed by hand.
bool review_hand_edits(Stores& stores, SaleId id);

}  // namespace seckill::hmdp
