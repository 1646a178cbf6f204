#pragma once

#include <optional>

#include "model/sale.hpp"
#include "store/mysql/connection.hpp"

/// A sale that is not listed, and never had an order or an entry, is hidden: to buyers it does not exist. One
/// that had either stays visible, because its buyers need its page and its draw must stay checkable.
///
/// A sale is hidden if both stores say so. Redis is the first to know of a win, an entry or a new status.
namespace seckill::purchase {

bool is_hidden_in_mysql(Reader& mysql, const Sale& sale);
/// Also if Redis did not answer.
bool is_hidden_in_redis(const std::optional<LiveSale>& live);

}  // namespace seckill::purchase
