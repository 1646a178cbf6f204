#pragma once

#include <string>

#include "journal/stores.hpp"

// An installation has one time zone, which MySQL records.
namespace seckill {

/// Changes `mysql.options().zone` to that zone, which is recorded first if there is none. Returns its name.
std::string follow_time_zone(MySql& mysql);

/// Throws `ForeignStores` if `shop.time_zone` is set, and keeps other time than the zone `recorded`.
void refuse_other_time_zone(const MySqlOptions& options, const std::string& recorded);

void change_time_zone(Stores& stores, const std::string& name);

}  // namespace seckill
