#pragma once

#include <optional>

#include "journal/stores.hpp"
#include "model/erased.hpp"

// The list of what was erased is in both stores, and outside the journal's bound. Whichever store goes back,
// the other has the list, and the buyers are erased from the older data again.
namespace seckill::buyers {

void record_erased(Transaction& transaction, const Erased& erased);
void copy_erased_to_redis(Redis& redis, const Erased& erased);

/// An erasure that has just been committed.
struct LatestErasure {
    Erased erased;
    std::optional<BuyerId> known_as;
};

/// Finishes every erasure in Redis's journal, and does that again in each new history of Redis. The keeper
/// calls it too, so nothing depends on the process that erases.
void keep_erased_out_of_journal(Stores& stores, const LatestErasure& latest = {});

/// Part of a recovery, after the replay.
void erase_again(Stores& stores, Transaction& transaction);

}  // namespace seckill::buyers
