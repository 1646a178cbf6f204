#pragma once

#include <functional>
#include <span>

#include "domain/intake.hpp"
#include "operations/stores.hpp"

namespace seckill::operations {

/// The writer's transaction, logged and counted.
domain::Intake store(records::Connection& mysql, std::span<const domain::Win> wins);

/// What makes `store_holders` cheap enough for a big sale that is selling.
struct Shortcuts {
    /// Orders that need no looking up, newest first.
    std::span<const domain::OrderId> stored;
    /// Later wins are left to the writer.
    domain::Instant won_before = domain::Instant::max();
};

/// Stores every win that Redis knows and MySQL does not, so that even a purged queue loses nothing.
/// Calls `after_chunk` with holders that now all have a row or a rejection, unless they were left to the
/// writer. Returns whether it stored a win or left one.
bool store_holders(Stores& stores, domain::SaleId sale,
                   const std::function<void(std::span<const domain::Holder>)>& after_chunk,
                   const Shortcuts& shortcuts = {});

}  // namespace seckill::operations
