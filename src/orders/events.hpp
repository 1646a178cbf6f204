#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/order.hpp"
#include "store/mysql/connection.hpp"

namespace seckill::orders {

/// They get their numbers when `Stores::transact` commits.
void append_events(MySql& mysql, std::span<const Claim> orders, OrderState state, std::string_view actor);

std::int64_t last_sequence(MySql& mysql);
std::vector<Event> read_events(MySql& mysql, std::int64_t after, std::size_t limit);

/// Deletes some of the oldest.
void prune_events(MySql& mysql, std::chrono::seconds age);

}  // namespace seckill::orders
