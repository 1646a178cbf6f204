#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "model/sale.hpp"
#include "store/redis/connection.hpp"

// The sales in which something is going on: a win on its way to MySQL, or a line that can move. The relay,
// the keeper and a buyer's list look at these, so that idle sales and idle lines cost them next to nothing.
//
// A gateway announces a sale before it tells a winner, and so does whoever gives a line a unit or new terms.
// Only the keeper takes one off the list.
namespace seckill {

/// A sale stays active for at least this long after it was announced.
inline constexpr std::chrono::seconds announcement_lasts{4};

/// Each sale with the random token of its latest announcement.
using ActiveSales = std::map<KeyTag, std::string>;

void add_announcement(redis::Request& request, std::span<const KeyTag> sales);
/// A failure is only logged: the keeper comes by every sale in the end.
void announce(Redis& redis, std::span<const KeyTag> sales);

/// Nothing if Redis does not tell. Then any sale may be active.
std::optional<ActiveSales> active_sales(Redis& redis);

/// Takes off the list those that have not been announced again.
void deactivate(Redis& redis, const ActiveSales& sales);

}  // namespace seckill
