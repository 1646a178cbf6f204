#pragma once

#include <cstdint>
#include <optional>

#include "journal/requests.hpp"
#include "journal/stores.hpp"
#include "model/denial.hpp"
#include "model/sale.hpp"

namespace seckill::sales {

struct NewVoucher {
    Terms terms;
    /// Makes it a sale.
    std::optional<std::int64_t> stock;
    Use use = Use::real;
};

/// A sale is open for buying on return unless Redis failed: then the keeper loads it.
Answer<SaleId> create_voucher(Stores& stores, const NewVoucher& voucher,
                              std::string_view actor = by_command_line,
                              const std::optional<RequestKey>& key = {});

/// Throws `Invalid` for terms that cannot be, or that are probably a slip. `joining_before` other new sales
/// are to join its campaign first.
void check_new_voucher(Stores& stores, const NewVoucher& voucher, std::size_t joining_before = 0);

/// The halves of `create_voucher`, for making many at once.
SaleId insert_new_voucher(Stores& stores, Transaction& transaction, NewVoucher voucher,
                          std::string_view actor);
void open_new_sales(Stores& stores, std::span<const SaleId> ids);

Answer<void> edit_sale(Stores& stores, SaleId id, const Edit& edit, std::string_view actor);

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

/// Gives a draw its secret, unless it has one. That happens with the sale's creation, so that the commitment
/// is public before the first entry.
void prepare_draw(Stores& stores, Transaction& transaction, SaleId id);

}  // namespace seckill::sales
