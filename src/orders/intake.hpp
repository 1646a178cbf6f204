#pragma once

#include <span>
#include <vector>

#include "journal/stores.hpp"
#include "model/intake.hpp"

namespace seckill::orders {

/// Stores, rejects or sets aside each claim exactly once, in one transaction, however often it is offered.
Intake store_claims(Stores& stores, std::span<const Claim> claims);

/// The holders whose order is not stored. It takes no lock, so it may name some that are being stored.
std::vector<Holder> without_row(Reader& mysql, SaleId sale, std::span<const Holder> holders);

}  // namespace seckill::orders
