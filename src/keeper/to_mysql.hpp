#pragma once

#include <functional>
#include <span>

#include "journal/stores.hpp"
#include "model/sale.hpp"

// Moving facts from Redis to MySQL, for when the queue has not brought them or MySQL has lost them.
namespace seckill::keeper {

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
/// Calls `after_chunk` now and then.
Search store_holders(Stores& stores, const Sale& sale, const std::function<void()>& after_chunk,
                     const Shortcuts& shortcuts = {});

/// Stores the missing entries of a sale whose line's changes have not all arrived, and counts them as
/// arrived.
void store_entries(Stores& stores, const Sale& sale, const LiveSale& live);

/// Stores every entry and win of a sale that MySQL lacks, which ends its `only_in_redis`. If a recovery was
/// counting on Redis's copy and that is no longer whole, the loss is held after all, and this throws
/// `OnHold`.
void store_from_redis(Stores& stores, SaleId id, const std::function<void()>& after_chunk = {});

}  // namespace seckill::keeper
