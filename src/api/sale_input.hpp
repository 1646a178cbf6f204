#pragma once

#include "api/input.hpp"
#include "sales/edit.hpp"
#include "store/mysql/sale_rows.hpp"

/// hmdp's voucher JSON, checked against what its columns can hold.
namespace seckill::api {

sales::NewVoucher read_voucher(const Input& input, bool for_sale, const Zone& zone);
Edit read_edit(const Input& input, const Zone& zone);

/// From `q`, `campaign` and `sku`; and from `state`.
SaleFilter read_sale_filter(const Input& query);
std::optional<SaleState> read_sale_state(const Input& query);

}  // namespace seckill::api
