#pragma once

#include <span>

#include "journal/transaction.hpp"
#include "model/ids.hpp"

namespace seckill::orders {

/// Turns stored orders into rejected ones. It is for orders that came back from a dump as live, although they
/// had ended since and their units have gone to others. The caller corrects the sale's stock.
void displace(Transaction& transaction, std::span<const OrderId> ids);

}  // namespace seckill::orders
