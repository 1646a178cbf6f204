#pragma once

#include "domain/sale.hpp"
#include "http/json/fields.hpp"

/// hmdp's voucher JSON, checked against what its columns can hold.
namespace seckill::http {

domain::Voucher read_voucher(const Fields& fields, bool for_sale);
domain::Terms read_terms(const Fields& fields, const domain::Zone& zone);
domain::SaleEdit read_edit(const Fields& fields, const domain::Zone& zone);

}  // namespace seckill::http
