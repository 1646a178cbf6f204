#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "model/campaign.hpp"
#include "model/claim.hpp"

namespace seckill {

/// What MySQL already holds that bears on a batch of claims.
struct Ledger {
    struct Room {
        std::int64_t stock = 0;
        std::int64_t generation = 0;
        std::int64_t campaign = 0;
    };
    /// A campaign that has or once had terms.
    struct Campaign {
        CampaignTerms terms;
        std::int64_t taken = 0;
        /// The live orders of the batch's buyers.
        std::map<BuyerId, std::vector<Portion>> held;
    };
    std::map<SaleId, Room> sales;
    std::map<std::int64_t, Campaign> campaigns;
    std::vector<Claim> stored;    ///< Orders with one of the batch's ids.
    std::vector<Claim> rejected;  ///< Likewise.
    /// Live orders of the batch's buyers. In a campaign without terms, `sale` is the campaign's id.
    std::vector<Claim> live;
    /// Orders that are known to have ended, although MySQL may have lost all trace of them.
    std::set<OrderId> released;
};

struct Rejection {
    Claim claim;
    std::string_view reason;
};

/// What to do with a batch. A claim in no list is a redelivery.
struct Intake {
    std::vector<Claim> accepted;
    std::vector<Rejection> rejected;
    /// Redis did not vouch for these, and their sales have been rebuilt without them. Nobody was told of
    /// them, and their units may have gone to buyers who were.
    std::vector<Claim> dropped;
    /// Sales about which Redis is shown to be wrong.
    std::set<SaleId> to_rebuild;
};

/// Decides promise 1, first come first served.
Intake plan_intake(std::span<const Claim> claims, Ledger ledger);

}  // namespace seckill
