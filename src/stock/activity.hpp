#pragma once

#include <chrono>
#include <vector>

#include "domain/activity.hpp"
#include "domain/time.hpp"
#include "stock/connection.hpp"

namespace seckill::stock {

/// Adds one gateway thread's second to the sale's record, which is kept for an hour.
void add_activity(redis::Request& request, const Keys& keys, domain::SaleId sale,
                  const domain::Activity& activity);

/// All gateways added up, oldest second first.
std::vector<domain::Activity> read_activity(Connection& redis, domain::SaleId sale, domain::Instant since);

}  // namespace seckill::stock
