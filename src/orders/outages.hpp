#pragma once

#include <vector>

#include "journal/stores.hpp"
#include "model/deadline.hpp"

// Time in which we could take no payment does not count against a buyer. Gateways keep recording that they
// could take one, and a gap in that record is an outage. An order falls due only when the record has reached
// its deadline, which then moves by the outages that the order has lived through.
namespace seckill::orders {

/// Each gateway calls `record_open` this often.
inline constexpr std::chrono::milliseconds open_record_period{500};

/// Throws if a payment would fail too. `after_break` says that the caller has just started or
/// failed, so that even a short gap is an outage.
void record_open(Stores& stores, bool after_break);

/// Those that ended after `time`, oldest first.
std::vector<Outage> outages_after(Reader& mysql, Instant time);

/// Deletes those that are much older than any deadline can be long.
void prune_outages(Transaction& transaction);

}  // namespace seckill::orders
