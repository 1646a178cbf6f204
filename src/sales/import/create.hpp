#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "sales/create.hpp"

namespace seckill::sales {

/// One row of a sheet. It has a sku, which no other row has.
struct SheetSale {
    std::size_t row = 0;
    NewVoucher voucher;
    /// The newest sale that had this sku before. If there is one, the row creates nothing.
    std::optional<Sale> existing;
    std::optional<SaleId> created;
};

void find_existing_sales(Reader& mysql, std::span<SheetSale> rows);

/// Throws `BadSheet` for a row that has no `existing` sale, and could not be created.
void check_missing_sales(Stores& stores, std::span<SheetSale> rows);

/// Creates all the sales that do not exist, or none. Imports take turns, so that two cannot create one sku.
/// Throws `BadSheet` for a row that cannot be a sale.
void create_missing_sales(Stores& stores, std::span<SheetSale> rows, std::string_view actor);

}  // namespace seckill::sales
