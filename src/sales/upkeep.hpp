#pragma once

#include <optional>
#include <string_view>

#include "model/sale.hpp"
#include "store/stores.hpp"

namespace seckill::sales {

/// Locks a sale, compares its two sides, and loads, configures, restocks or retires it as needed.
/// A rebuild is slow and left to the caller: this returns why one is needed.
std::optional<std::string_view> bring_in_step(Stores& stores, SaleId id);
/// The same for several sales in one transaction.
void bring_in_step(Stores& stores, std::span<const SaleId> ids);

/// Gives Redis the terms of a locked sale, unless it has those of a later edit.
void configure(Redis& redis, const Sale& sale, bool forget_unsaved_pause = false);

/// Deletes some events and idempotency keys that are past `keeper.retain`.
void prune(Stores& stores);

}  // namespace seckill::sales
