#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "domain/order.hpp"
#include "records/connection.hpp"

namespace seckill::records {

/// Every transaction with events waits for the one before it from here to its commit, so do this last.
void append_events(Connection& mysql, std::span<const domain::Win> orders, domain::OrderState state,
                   std::string_view actor);

std::vector<domain::Event> read_events(Connection& mysql, std::int64_t after, std::size_t limit);

/// Deletes some of the oldest.
void prune_events(Connection& mysql, std::chrono::seconds age);

}  // namespace seckill::records
