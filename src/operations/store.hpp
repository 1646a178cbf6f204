#pragma once

#include <functional>
#include <span>
#include <stop_token>

#include "domain/intake.hpp"
#include "operations/stores.hpp"

namespace seckill::operations {

/// The writer's transaction, logged and counted.
domain::Intake store(records::Connection& mysql, std::span<const domain::Win> wins);

/// Stores every win that Redis knows and MySQL does not, so that even a purged queue loses nothing.
/// Calls `after_chunk` with holders that now all have a row or a rejection.
void store_holders(Stores& stores, domain::SaleId sale,
                   const std::function<void(std::span<const domain::Holder>)>& after_chunk);

/// As `store_holders`, but cheap enough for a big sale that is selling. Wins since `won_before` are left to
/// the writer. Returns whether it stored a win or left one.
bool store_stragglers(Stores& stores, domain::SaleId sale, domain::Instant won_before,
                      const std::stop_token& stop);

}  // namespace seckill::operations
