#pragma once

#include <vector>

#include "audit/differences.hpp"
#include "journal/stores.hpp"
#include "model/sale.hpp"

namespace seckill::audit {

/// Finds buyers whom `mayRebuy` keeps out without a reason, or lets in against one. The result
/// counts only if the sale was neither edited nor rebuilt meanwhile.
std::vector<Difference> compare_rule_records(Stores& stores, const Sale& sale);

}  // namespace seckill::audit
