#pragma once

#include "model/sale.hpp"
#include "store/mysql/connection.hpp"

// A sale's sku and campaign, which tie it to the shop's goods and to other sales.
namespace seckill::sales {

/// Throws `Invalid` if another sale than `own` has nearly, but not exactly, the same campaign or sku. In a
/// transaction, it also keeps out such a name from other transactions until this one ends.
void refuse_respelt_names(MySql& mysql, const Terms& terms, SaleId own = {});

/// Call it with a locked sale whose terms have just been changed from `before`. Its orders, and its wins that
/// are still on their way, keep the sku and price that they had.
void keep_past_orders_as_they_are(MySql& mysql, Sale& sale, const Terms& before);

}  // namespace seckill::sales
