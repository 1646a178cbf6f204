#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "domain/intake.hpp"
#include "operations/stores.hpp"

namespace seckill::operations {

/// The writer's transaction, logged and counted.
domain::Intake store(records::Connection& mysql, std::span<const domain::Win> wins);

/// Stores every win that Redis knows and MySQL does not, so that even a purged queue loses nothing.
/// Calls `after_chunk` with holders that now all have a row or a rejection. Returns how many it stored.
std::int64_t store_holders(Stores& stores, domain::SaleId sale,
                           const std::function<void(std::span<const domain::Holder>)>& after_chunk);

}  // namespace seckill::operations
