#pragma once

#include <optional>
#include <span>

#include "journal/stores.hpp"
#include "orders/owed.hpp"

namespace seckill::orders {

/// Puts the units back on sale. What cannot be done now stays owed.
void apply_releases(Stores& stores, std::span<const Release> releases);
void apply_owed_releases(Stores& stores, std::optional<SaleId> sale = {});

}  // namespace seckill::orders
