#pragma once

#include "domain/ids.hpp"
#include "operations/stores.hpp"

namespace seckill::operations {

/// If neither Redis nor MySQL has a win that a buyer was told of, logs that and asks for a rebuild of its
/// sale.
void report_if_lost(Stores& stores, const domain::Win& win);

}  // namespace seckill::operations
