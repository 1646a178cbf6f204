#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "journal/transaction.hpp"
#include "model/order.hpp"

namespace seckill::orders {

inline constexpr std::size_t events_in_a_row = 1000;

/// They get their numbers at the commit. The buyers of a rehearsal have no events.
void append_events(Transaction& transaction, std::span<const Claim> orders, OrderState state,
                   std::string_view actor, std::string_view details = {});

/// `cause units amount`, or nothing if the change simply brings the whole order into its state.
std::string event_details(const Order& order, const HistoryEntry& change);

Sql table_of(Feed feed);
std::int64_t last_sequence(Reader& mysql, Feed feed = Feed::orders);
std::vector<Event> read_events(Reader& mysql, std::int64_t after, std::size_t limit);
/// The same without what their orders' rows add, which is most of the work.
std::vector<Event> read_bare_events(Reader& mysql, std::int64_t after, std::size_t limit);

/// A reader whose cursor is below this has missed events. Ask after reading them.
std::int64_t last_pruned(Reader& mysql, Feed feed = Feed::orders);

/// Deletes some of those that are older than `age`, and none after the event `at_most`.
void prune_events(Transaction& transaction, Feed feed, std::chrono::seconds age,
                  std::optional<std::int64_t> at_most = {});

}  // namespace seckill::orders
