#pragma once

#include "store/stores.hpp"

namespace seckill::cli::drill {

/// A sale that no shop lists, open for a day. A unit costs 100 fen.
SaleId create_drill_sale(Stores& stores, std::int64_t stock, std::optional<std::chrono::seconds> pay_within);

/// With their orders. Returns how many sales.
std::int64_t remove_drill_sales(Stores& stores);

}  // namespace seckill::cli::drill
