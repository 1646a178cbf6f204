#pragma once

#include <set>

#include "journal/stores.hpp"

// After a gap in the journal, a dump can bring back as live an order that had ended, and whose unit has gone
// to another buyer. The later order keeps its unit, and the one from the dump is rejected.
namespace seckill::keeper {

/// A buyer holds one order at a time, so any other live order of the buyers in these changes had ended.
/// Returns the sales of those orders.
std::set<SaleId> displace_earlier_orders_of_buyers(Transaction& transaction, const Changes& changes);

/// Makes every sale's live orders fit its total, and corrects its stock and its draw. The `replayed` orders
/// are the journal's.
void mend_sales_after_gap(Stores& stores, Transaction& transaction, const std::set<OrderId>& replayed);

/// A gap may have taken a sale's opening from both stores, while the queue still has its messages. Only a
/// rebuild takes a generation above theirs, so a sale that looks new is made one that has lost its keys.
void assume_sales_were_opened(Stores& stores, Transaction& transaction);

}  // namespace seckill::keeper
