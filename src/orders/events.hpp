#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/order.hpp"
#include "store/mysql/connection.hpp"

namespace seckill::orders {

/// They get their numbers when `Stores::transact` commits. The buyers of a rehearsal have no events.
void append_events(MySql& mysql, std::span<const Claim> orders, OrderState state, std::string_view actor);

void append_line_event(MySql& mysql, SaleId sale, const Entry& entry);

std::int64_t last_sequence(MySql& mysql, Feed feed = Feed::orders);
std::vector<LineEvent> read_line_events(MySql& mysql, std::int64_t after, std::size_t limit);
std::vector<Event> read_events(MySql& mysql, std::int64_t after, std::size_t limit);

/// A reader whose cursor is below this has missed events. Ask after reading them.
std::int64_t last_pruned(MySql& mysql, Feed feed = Feed::orders);

/// Deletes some of those that are older than `age`, and none after the event `at_most`.
void prune_events(MySql& mysql, Feed feed, std::chrono::seconds age,
                  std::optional<std::int64_t> at_most = {});

}  // namespace seckill::orders
