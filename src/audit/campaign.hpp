#pragma once

#include <vector>

#include "audit/differences.hpp"
#include "journal/stores.hpp"

namespace seckill::audit {

/// Finds where the stored orders of the sale's campaign break its capacity or its limit for a buyer.
std::vector<Difference> check_campaign_terms(Stores& stores, const Sale& sale);

/// Finds where the campaign's record in Redis is not true of this sale.
std::vector<Difference> compare_campaign_record(Stores& stores, const Sale& sale, const LiveSale& live);

}  // namespace seckill::audit
