#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "journal/records.hpp"
#include "model/ids.hpp"

namespace seckill::purchase {

/// What MySQL must have before a buyer hears an answer that Redis does not vouch for.
struct Backing {
    SaleId sale{};
    /// In which the answer was given.
    std::int64_t generation = 0;
    BuyerId buyer{};
    /// In a campaign it can be of another sale.
    std::optional<OrderId> order;
    /// The change of the sale's line that made or ended the buyer's entry, or a later one. 0 without an
    /// entry.
    std::int64_t line_change = 0;
};

enum class Progress : std::uint8_t {
    on_its_way,
    stored,
    /// The sale has been rebuilt, so waiting will not tell. Asking again will.
    overtaken,
};

/// One result for each.
std::vector<Progress> look_for(Records& mysql, std::span<const Backing> backings);

}  // namespace seckill::purchase
