#pragma once

#include <span>

#include "domain/ids.hpp"
#include "operations/stores.hpp"

namespace seckill::operations {

/// Logs each of these told wins that neither Redis nor MySQL has, and asks for a rebuild of its sale.
void report_lost_wins(Stores& stores, std::span<const domain::Win> told);

}  // namespace seckill::operations
