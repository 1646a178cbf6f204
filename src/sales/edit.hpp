#pragma once

#include <cstdint>
#include <optional>

#include "journal/requests.hpp"
#include "journal/stores.hpp"
#include "model/denial.hpp"
#include "model/sale.hpp"

namespace seckill::sales {

Answer<void> edit_sale(Stores& stores, SaleId id, const Edit& edit, std::string_view actor,
                       const std::optional<RequestKey>& key = {});

/// Pauses in Redis first, so that it works while MySQL is away. Returns false if the keeper has yet to tell
/// MySQL.
Answer<bool> pause(Stores& stores, SaleId id, std::string_view actor);

/// The same for sales that share a slot. `in_mysql` names them once Redis has paused those that it knows.
Answer<bool> pause_in_both_stores(Stores& stores, std::span<const KeyTag> in_redis, std::string_view actor,
                                  const std::function<Answer<std::vector<SaleId>>()>& in_mysql);

/// Denies with `has_orders` if it ever had an order or an entry.
Answer<void> delete_sale(Stores& stores, SaleId id, std::string_view actor);

/// Tells Redis who has let an order of the sale go, if the sale holds that against them.
void load_forfeits(Stores& stores, const Sale& sale);

/// Locks a sale that may still be changed.
Answer<Sale> lock_unretired_sale(Transaction& transaction, SaleId id);

}  // namespace seckill::sales
