#pragma once

#include <optional>
#include <span>
#include <vector>

#include "domain/sale.hpp"
#include "records/connection.hpp"

namespace seckill::records {

domain::SaleId insert_voucher(Connection& mysql, const domain::Voucher& voucher);
void update_texts(Connection& mysql, domain::SaleId id, const domain::SaleEdit& edit);

/// By id.
std::vector<domain::Voucher> find_vouchers(Connection& mysql, std::span<const domain::SaleId> ids);
/// The newest 1,000 that are listed, by id.
std::vector<domain::Voucher> vouchers_of_shop(Connection& mysql, domain::ShopId shop);

}  // namespace seckill::records
