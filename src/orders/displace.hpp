#pragma once

#include <cstdint>
#include <set>
#include <span>

#include "journal/transaction.hpp"
#include "model/ids.hpp"

namespace seckill::orders {

/// Turns stored orders into rejected ones. It is for orders that came back from a dump as live, although they
/// had ended since and their units have gone to others. Their payments become stray. The caller corrects
/// the stock and the takings of the sales, which it returns.
std::set<SaleId> displace(Transaction& transaction, std::span<const OrderId> ids);

/// Likewise for an order of which a part had been refunded. How much money that was is not known.
void displace_part(Transaction& transaction, OrderId id, std::int64_t kept_units, Instant now);

}  // namespace seckill::orders
