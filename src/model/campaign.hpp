#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "model/sale.hpp"

namespace seckill {

/// The most sales of a campaign that has terms.
inline constexpr std::size_t max_sales_under_terms = 100;

/// What the shop decides about a campaign. Each of its sales has these in its `Terms` too.
struct CampaignTerms {
    /// The most units over all its sales.
    std::optional<std::int64_t> capacity;
    /// The most units of one buyer, who may then hold an order in each sale. Without it, they hold one order.
    std::optional<std::int64_t> max_units;

    static CampaignTerms of(const Terms& terms) { return {terms.capacity, terms.max_units}; }
    [[nodiscard]] bool any() const { return capacity || max_units; }

    friend bool operator==(const CampaignTerms&, const CampaignTerms&) = default;
};

/// What is not named stays as it is, and what is named without a value is removed.
struct CampaignEdit {
    bool names_capacity = false;
    bool names_max_units = false;
    CampaignTerms values;

    [[nodiscard]] CampaignTerms applied_to(CampaignTerms terms) const;
};

/// Whether all that could be sold under the first terms could also be under the second.
bool only_loosens(const CampaignTerms& before, const CampaignTerms& after);

/// A buyer's live order or waiting entry in one sale of a campaign.
struct Portion {
    SaleId sale{};
    std::int64_t units = 0;
};

/// Whether a buyer who has `held` may have `more` as well.
bool may_have_too(const CampaignTerms& terms, std::span<const Portion> held, Portion more);

}  // namespace seckill
