#pragma once

#include <string_view>

#include <boost/json/object.hpp>

#include "api/sale_import_rows.hpp"

namespace seckill::api {

struct ImportOrder {
    SheetOptions sheet;
    bool dry_run = false;
    std::string_view actor;
};

/// Creates a sale for each row whose sku has none yet. Throws `sales::BadSheet`, and then nothing has
/// changed.
SheetContent import_sales(Stores& stores, std::string_view bytes, const ImportOrder& order);

/// `{dryRun, new, existing, sales}`. Each sale has its `row`, its `result`, its `id` if it has one, and the
/// fields as they were read.
boost::json::object import_to_json(const SheetContent& content, bool dry_run, const Zone& zone);

}  // namespace seckill::api
