#pragma once

#include <string>
#include <string_view>

#include "journal/stores.hpp"
#include "model/campaign.hpp"
#include "model/denial.hpp"

namespace seckill::keeper {

/// Sets a campaign's capacity and its limit for a buyer, also before it has a sale. Looser terms are an edit
/// of each sale. Any others are made in the middle of a rebuild, when no win is on its way that they might
/// not fit. Denies with `below_sold` or `entries_wait` if an order or an entry does not.
Answer<void> set_campaign_terms(Stores& stores, const std::string& campaign, const CampaignEdit& edit,
                                std::string_view actor);

}  // namespace seckill::keeper
