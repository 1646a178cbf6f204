#pragma once

#include "model/input.hpp"
#include "store/mysql/sale_rows.hpp"

namespace seckill::api {

/// From `q`, `campaign` and `sku`; and from `state`.
SaleFilter read_sale_filter(const Input& query);
std::optional<SaleState> read_sale_state(const Input& query);

}  // namespace seckill::api
