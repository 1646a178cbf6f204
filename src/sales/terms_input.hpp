#pragma once

#include "base/currency.hpp"
#include "model/input.hpp"
#include "sales/create.hpp"
#include "sales/edit.hpp"

/// Reads hmdp's voucher JSON, and checks it against what its columns can hold. A request's body, a command's
/// flags and a sheet's row all pass through here.
namespace seckill::sales {

NewVoucher read_voucher(const Input& input, bool for_sale, const Zone& zone, const Currency& currency);
Edit read_edit(const Input& input, const Zone& zone);

}  // namespace seckill::sales
