#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "domain/order.hpp"
#include "domain/sale.hpp"
#include "operations/stores.hpp"
#include "records/releases.hpp"

namespace seckill::operations {

/// Ends locked orders of a locked sale, returns their units to MySQL's stock and records that Redis is owed
/// them. Belongs in a transaction, last.
std::optional<records::Release> free_units(Stores& stores, const domain::Sale& sale,
                                           std::vector<domain::Holder> orders, domain::OrderState state,
                                           std::string_view actor);

/// Puts the units back on sale. What cannot be done now stays owed.
void pay_releases(Stores& stores, std::span<const records::Release> releases);
void pay_owed_releases(Stores& stores, std::optional<domain::SaleId> sale = {});

/// Expires a few batches of each sale's due orders, in turns. Returns whether there were any.
bool expire_due_orders(Stores& stores);

}  // namespace seckill::operations
