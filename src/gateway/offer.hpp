#pragma once

#include <optional>
#include <vector>

#include "domain/sale.hpp"

namespace seckill::gateway {

/// A voucher as buyers see it.
struct Offer {
    domain::Voucher voucher;
    /// Missing for an ordinary voucher.
    std::optional<domain::Standing> standing;
};

using Offers = std::vector<Offer>;

}  // namespace seckill::gateway
