#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sales/import/cells.hpp"
#include "sales/import/create.hpp"
#include "sales/import/sheet.hpp"

namespace seckill::sales {

struct SheetOptions {
    /// Of a file without a byte order mark.
    std::string encoding = "UTF-8";
    std::optional<DateOrder> dates;
    /// Whether a message should advise `--encoding GBK` or `encoding=GBK`.
    bool from_command_line = false;
};

/// `day-first` or `month-first`. Throws `Invalid`.
std::optional<DateOrder> parse_date_order(const std::optional<std::string>& word);

struct SheetContent {
    std::vector<SheetSale> sales;
    /// The fields that have a column, and those that were given a default, in the order of `sale_fields()`.
    std::vector<const Field*> fields;
    /// A sentence for each row or column that was ignored.
    std::vector<std::string> warnings;
};

/// Each row passes the checks of a sale's JSON. Throws `BadSheet`.
SheetContent read_sales_from_sheet(std::string_view bytes, const SheetOptions& options, const Stores& stores);

}  // namespace seckill::sales
