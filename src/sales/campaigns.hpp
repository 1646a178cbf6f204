#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/campaign.hpp"
#include "model/input.hpp"
#include "sales/view.hpp"

// All the sales of a campaign at once. keeper/campaign_terms.hpp changes its terms, since that may take a
// rebuild.
namespace seckill::sales {

struct CampaignView {
    std::string name;
    CampaignTerms terms;
    /// By id.
    std::vector<SaleView> sales;
    /// The units that are left to buy, over all its sales that have not ended.
    std::int64_t stock = 0;
    Takings takings;
    std::string currency;
};

/// These two throw `Invalid`.
std::string read_campaign_name(std::string_view text);
CampaignEdit read_campaign_edit(const Input& input);

/// Its sales, by id. Denies with `no_such_campaign` if it has neither terms nor a sale.
Answer<std::vector<Sale>> find_campaign(Reader& mysql, const std::string& name);
CampaignView view_campaign(Stores& stores, const std::string& name);

/// As `pause`: Redis goes first, and false means that the keeper has yet to tell MySQL.
Answer<bool> pause_campaign(Stores& stores, const std::string& name, std::string_view actor);
Answer<void> resume_campaign(Stores& stores, const std::string& name, std::string_view actor);

}  // namespace seckill::sales
