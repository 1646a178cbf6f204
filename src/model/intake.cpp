#include "model/intake.hpp"

#include <tuple>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>

namespace seckill {
namespace {

std::string_view fault_in(Ledger::Campaign& campaign, const Claim& claim) {
    const auto& terms = campaign.terms;
    if (!may_have_too(terms, campaign.held[claim.buyer], {claim.sale, claim.quantity}))
        return terms.max_units ? "campaign_limit" : "duplicate";
    return terms.capacity && campaign.taken + claim.quantity > *terms.capacity ? "sold_out" : "";
}

}  // namespace

Intake plan_intake(std::span<const Claim> claims, Ledger ledger) {
    boost::unordered_flat_set<std::tuple<OrderId, SaleId, BuyerId>> known(claims.size());
    boost::unordered_flat_set<OrderId> used_ids(claims.size());
    boost::unordered_flat_set<std::pair<SaleId, BuyerId>> holders(claims.size());
    for (const auto& claim : ledger.stored) {
        known.emplace(claim.order, claim.sale, claim.buyer);
        used_ids.insert(claim.order);
    }
    for (const auto& claim : ledger.rejected) known.emplace(claim.order, claim.sale, claim.buyer);
    for (const auto& claim : ledger.live) holders.emplace(claim.sale, claim.buyer);

    Intake intake;
    intake.accepted.reserve(claims.size());
    for (const auto& claim : claims) {
        if (!known.emplace(claim.order, claim.sale, claim.buyer).second) continue;
        const auto sale = ledger.sales.find(claim.sale);
        if (sale == ledger.sales.end()) {
            intake.rejected.push_back({claim, "no_such_sale"});
            continue;
        }
        auto& room = sale->second;
        const bool late = claim.generation != 0 && claim.generation < room.generation;
        if (late && !claim.vouched) {
            known.erase({claim.order, claim.sale, claim.buyer});  // Another copy of it may be vouched for.
            intake.dropped.push_back(claim);
            continue;
        }
        const auto with_terms = ledger.campaigns.find(room.campaign);
        auto* const campaign = with_terms == ledger.campaigns.end() ? nullptr : &with_terms->second;
        const auto scope = room.campaign != 0 && campaign == nullptr ? SaleId{room.campaign} : claim.sale;
        const std::string_view fault = used_ids.contains(claim.order)           ? "id_conflict"
                                       : ledger.released.contains(claim.order)  ? "displaced"
                                       : holders.contains({scope, claim.buyer}) ? "duplicate"
                                       : room.stock < claim.quantity            ? "sold_out"
                                       : campaign != nullptr                    ? fault_in(*campaign, claim)
                                                                                : "";
        if (fault.empty()) {
            room.stock -= claim.quantity;
            used_ids.insert(claim.order);
            holders.emplace(scope, claim.buyer);
            if (campaign != nullptr) {
                campaign->taken += claim.quantity;
                campaign->held[claim.buyer].push_back({claim.sale, claim.quantity});
            }
            intake.accepted.push_back(claim);
        } else {
            intake.rejected.push_back({claim, fault});
        }
        if (late || !fault.empty()) intake.to_rebuild.insert(claim.sale);
    }
    return intake;
}

}  // namespace seckill
