#pragma once

#include <vector>

#include "audit/differences.hpp"
#include "journal/stores.hpp"

namespace seckill::audit {

/// Compares a line entry by entry. MySQL is read first, so whatever it knows, Redis must know too. The result
/// means nothing if the sale was rebuilt meanwhile.
std::vector<Difference> compare_line(Stores& stores, const Sale& sale, const LiveSale& live);

}  // namespace seckill::audit
