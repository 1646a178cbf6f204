#pragma once

#include <vector>

#include "model/sale.hpp"
#include "reconcile/differences.hpp"
#include "store/stores.hpp"

namespace seckill::reconcile {

/// Finds buyers whom a campaign or `mayRebuy` keeps out without a reason, or lets in against one. The result
/// counts only if the sale was neither edited nor rebuilt meanwhile.
std::vector<Difference> compare_rule_records(Stores& stores, const Sale& sale);

}  // namespace seckill::reconcile
