#pragma once

#include <cstdint>
#include <optional>

#include "model/denial.hpp"
#include "model/sale.hpp"
#include "store/mysql/requests.hpp"
#include "store/stores.hpp"

namespace seckill::sales {

struct NewVoucher {
    Terms terms;
    /// Makes it a sale.
    std::optional<std::int64_t> stock;
};

/// A sale is open for buying on return unless Redis failed: then the keeper loads it.
Answer<SaleId> create_voucher(Stores& stores, NewVoucher voucher, const std::optional<RequestKey>& key = {});

Answer<void> edit_sale(Stores& stores, SaleId id, const Edit& edit);

/// Pauses in Redis first, so that it works while MySQL is away. Returns false if the keeper has yet to tell
/// MySQL.
Answer<bool> pause(Stores& stores, SaleId id);

/// Locks a sale that may still be changed, in the caller's transaction.
Answer<Sale> lock_unretired_sale(Stores& stores, SaleId id);

}  // namespace seckill::sales
