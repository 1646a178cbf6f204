#pragma once

#include <span>
#include <vector>

#include "journal/transaction.hpp"
#include "model/order.hpp"

// The feed of the lines. It is here, and not in line/, because storing an order tells of its entry's win.
namespace seckill::orders {

/// Where the news of an entry comes from. What is `copied` from Redis may still arrive through the queue too.
enum class Arrival : std::uint8_t { queued, copied };

/// Tells of entries of a locked sale, in their order. The news of one entry can arrive twice and in any
/// order, so this leaves out whatever the feed has told already, and the entering of an entry whose end it
/// has told.
void append_line_events(Transaction& transaction, SaleId sale, std::span<const Entry> entries,
                        Arrival arrival = Arrival::queued);

std::vector<LineEvent> read_line_events(Reader& mysql, std::int64_t after, std::size_t limit);

}  // namespace seckill::orders
