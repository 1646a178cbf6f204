#pragma once

#include <optional>
#include <string_view>

#include "journal/stores.hpp"
#include "model/compare.hpp"

namespace seckill::sales {

/// `compare`, in the circumstances that the settings and MySQL give.
Finding compare_sale(Stores& stores, const Sale& sale, const LiveSale& live);

/// Locks a sale, compares its two sides, and loads, configures, restocks or retires it as needed. The other
/// remedies are slow, so it returns those for the keeper.
Finding bring_in_step(Stores& stores, SaleId id);
/// Loads sales that have just been created, in one transaction. Whatever else they need is left to the
/// keeper.
void load_new_sales(Stores& stores, std::span<const SaleId> ids);

/// Gives Redis the terms that these sales have in MySQL, after a change that had to be committed first.
void configure_sales(Stores& stores, std::span<const SaleId> ids);

/// Pauses a locked sale. It counts as an edit, so that Redis's edit number shows it if MySQL goes back.
void pause_in_mysql(Transaction& transaction, Sale& sale);

/// How an edit narrows who may win.
enum class Tightening : std::uint8_t { none, quantity, group };

/// Gives Redis the terms of a locked sale, unless it has those of a later edit. False, and nothing is
/// changed, if an entry waits that the `tightening` might not have admitted.
bool configure(Redis& redis, const Sale& sale, Tightening tightening = Tightening::none);

}  // namespace seckill::sales
