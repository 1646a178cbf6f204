#pragma once

#include <optional>
#include <string_view>

#include "domain/ids.hpp"
#include "operations/stores.hpp"

namespace seckill::operations {

/// Locks a sale, compares its two sides, and loads, configures, restocks or retires it as needed.
/// A rebuild is slow and left to the caller: this returns why one is needed.
std::optional<std::string_view> tend(Stores& stores, domain::SaleId id);

/// Deletes some events and idempotency keys that are past `keeper.retain`.
void prune(Stores& stores);

}  // namespace seckill::operations
