#pragma once

#include <functional>
#include <span>

#include "journal/stores.hpp"
#include "model/ids.hpp"

namespace seckill::keeper {

/// If neither Redis nor MySQL has a win that a buyer was told of, logs that and asks for a rebuild of its
/// sale.
void report_if_lost(Stores& stores, const Claim& win);

/// What makes `store_holders` cheap enough for a big sale that is selling.
struct Shortcuts {
    /// Orders that need no looking up, newest first.
    std::span<const OrderId> stored;
    /// Later wins are left to the writer.
    Instant won_before = Instant::max();
};

struct Search {
    bool stored = false;
    /// When the oldest of the wins that were left to the writer was won.
    std::optional<Instant> oldest_left;
};

/// Stores every win that Redis knows and MySQL does not, so that even a purged queue loses nothing.
/// Calls `after_chunk` with holders that now all have a row or a rejection, unless they were left to the
/// writer.
Search store_holders(Stores& stores, Place place,
                     const std::function<void(std::span<const Holder>)>& after_chunk,
                     const Shortcuts& shortcuts = {});

}  // namespace seckill::keeper
