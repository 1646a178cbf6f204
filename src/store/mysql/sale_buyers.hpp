#pragma once

#include "model/ids.hpp"
#include "store/mysql/connection.hpp"

namespace seckill {

/// Whether MySQL has an order or an entry of the sale, in any state.
bool has_had_buyers(Reader& mysql, SaleId id);

}  // namespace seckill
