#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "domain/denial.hpp"
#include "domain/sale.hpp"
#include "operations/stores.hpp"
#include "records/requests.hpp"

namespace seckill::operations {

/// Returns the new total. If it throws, the restock may be recorded: the keeper then finishes it.
domain::Answer<std::int64_t> restock(Stores& stores, domain::SaleId id, std::int64_t delta,
                                     std::string_view actor,
                                     const std::optional<records::RequestKey>& key = {});

/// Takes a locked sale's recorded restock to Redis and settles it. False if the sale is not loaded.
bool finish_restock(Stores& stores, domain::Sale& sale);

}  // namespace seckill::operations
