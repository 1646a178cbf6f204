#pragma once

#include <string_view>

#include "sales/import/rows.hpp"

namespace seckill::sales {

struct ImportOrder {
    SheetOptions sheet;
    bool dry_run = false;
    std::string_view actor;
};

/// Creates a sale for each row whose sku has none yet. Throws `BadSheet`, and then nothing has changed, but
/// `outline` has as much as could be read.
SheetContent import_sales(Stores& stores, std::string_view bytes, const ImportOrder& order,
                          SheetOutline& outline);

}  // namespace seckill::sales
