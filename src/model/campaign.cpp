#include "model/campaign.hpp"

namespace seckill {

CampaignTerms CampaignEdit::applied_to(CampaignTerms terms) const {
    if (names_capacity) terms.capacity = values.capacity;
    if (names_max_units) terms.max_units = values.max_units;
    return terms;
}

bool only_loosens(const CampaignTerms& before, const CampaignTerms& after) {
    const bool has_as_much_room = !after.capacity || (before.capacity && *after.capacity >= *before.capacity);
    // One order of any size is neither more nor less than so many units in several orders.
    return has_as_much_room && before.max_units.has_value() == after.max_units.has_value() &&
           after.max_units >= before.max_units;
}

bool may_have_too(const CampaignTerms& terms, std::span<const Portion> held, Portion more) {
    if (!terms.max_units) return held.empty();
    auto units = more.units;
    for (const auto& portion : held) {
        if (portion.sale == more.sale) return false;
        units += portion.units;
    }
    return units <= *terms.max_units;
}

}  // namespace seckill
