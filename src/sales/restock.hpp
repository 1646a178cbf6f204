#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "journal/requests.hpp"
#include "journal/stores.hpp"
#include "model/denial.hpp"
#include "model/sale.hpp"

namespace seckill::sales {

/// Returns the new total. If it throws, the restock may be recorded: the keeper then finishes it.
Answer<std::int64_t> restock(Stores& stores, SaleId id, std::int64_t delta, std::string_view actor,
                             const std::optional<RequestKey>& key = {});

/// Takes a locked sale's recorded restock to Redis and records the outcome. False if the sale is not loaded.
bool finish_restock(Stores& stores, Transaction& transaction, Sale& sale);

}  // namespace seckill::sales
