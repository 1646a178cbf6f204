#pragma once

#include <span>

#include "journal/stores.hpp"
#include "keeper/closed_sale.hpp"

namespace seckill::keeper {

struct Refill {
    ClosedSale closed;
    /// What Redis had before it was closed. Its generation is ahead of MySQL's after MySQL went back.
    LiveSale before;
    /// Holders without a row are wins in the Java app's queue, and stay.
    bool keeps_wins_of_hmdp = false;
};

enum class CampaignRecord : std::uint8_t { none, kept, cleared };

/// The last part of a rebuild: fills the closed sales of one scope, which is a campaign or a single sale,
/// from MySQL, and reopens them. The caller has stored all that Redis knew, and keeps a
/// `Records::SameHistory` from before that, so the keys that this replaces are the last copy of nothing.
void refill(Stores& stores, std::span<Refill> scope, CampaignRecord record);

}  // namespace seckill::keeper
