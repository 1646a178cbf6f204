#pragma once

#include "api/input.hpp"
#include "sales/edit.hpp"

/// hmdp's voucher JSON, checked against what its columns can hold.
namespace seckill::api {

sales::NewVoucher read_voucher(const Input& input, bool for_sale, const Zone& zone);
Edit read_edit(const Input& input, const Zone& zone);

}  // namespace seckill::api
