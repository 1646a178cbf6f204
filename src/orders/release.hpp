#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "journal/stores.hpp"
#include "model/order.hpp"
#include "model/sale.hpp"
#include "orders/owed.hpp"

namespace seckill::orders {

/// Moves locked orders into a final state, with their events.
void end_orders(Transaction& transaction, SaleId sale, std::span<const Holder> orders, OrderState state,
                std::string_view actor);

/// Ends locked orders of a locked sale, returns their units to MySQL's stock and records that Redis is owed
/// them.
std::optional<Release> free_units(Transaction& transaction, const Sale& sale, std::vector<Holder> orders,
                                  OrderState state, std::string_view actor);

/// Puts the units back on sale. What cannot be done now stays owed.
void apply_releases(Stores& stores, std::span<const Release> releases);
void apply_owed_releases(Stores& stores, std::optional<SaleId> sale = {});

}  // namespace seckill::orders
