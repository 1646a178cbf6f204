#pragma once

#include "store/stores.hpp"

namespace seckill::orders {

/// Expires a few batches of each sale's due orders, in turns. Returns whether there were any.
bool expire_due_orders(Stores& stores);

}  // namespace seckill::orders
