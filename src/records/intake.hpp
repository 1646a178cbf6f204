#pragma once

#include <span>
#include <vector>

#include "domain/intake.hpp"
#include "records/connection.hpp"

namespace seckill::records {

/// Stores or rejects each win exactly once, in one transaction, however often it is offered.
domain::Intake take_in(Connection& mysql, std::span<const domain::Win> wins);

/// The holders whose order is not stored. It takes no lock, so it may name some that are being stored.
std::vector<domain::Win> without_row(Connection& mysql, domain::SaleId sale,
                                     std::span<const domain::Holder> holders);

}  // namespace seckill::records
