#pragma once

#include "journal/transaction.hpp"
#include "model/sale.hpp"

// A sale's sku and campaign, which tie it to the shop's goods and to other sales.
namespace seckill::sales {

/// Throws `Invalid` if another sale than `own` has nearly, but not exactly, the same campaign or sku.
void refuse_respelt_names(Reader& mysql, const Terms& terms, SaleId own = {});

/// Keeps every spelling of those two names from other transactions until this one ends.
void lock_names(Transaction& transaction, const Terms& terms);

/// Call it with a locked sale whose terms have just been changed from `before`. Its orders, and its wins that
/// are still on their way, keep the sku and price that they had.
void keep_past_orders_as_they_are(Transaction& transaction, Sale& sale, const Terms& before);

}  // namespace seckill::sales
