#pragma once

#include <optional>
#include <string>
#include <vector>

#include "journal/transaction.hpp"
#include "model/campaign.hpp"

// A campaign is the sales that name it. Only its terms have a row.
namespace seckill {

/// Nothing if it was never given any.
std::optional<CampaignTerms> find_campaign_terms(Reader& mysql, const std::string& campaign);

/// Locks all its sales, and returns them by id.
std::vector<Sale> lock_sales_of_campaign(Transaction& transaction, const std::string& campaign);

/// Its sales must be locked.
void write_campaign_terms(Transaction& transaction, const std::string& campaign, const CampaignTerms& terms);

}  // namespace seckill
