#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sales/import/create.hpp"
#include "sales/import/options.hpp"
#include "sales/import/outline.hpp"
#include "sales/import/sheet.hpp"

namespace seckill::sales {

struct SheetContent {
    std::vector<SheetSale> sales;
    /// The fields that have a column, and those that were given a default, in the order of `sale_fields()`.
    std::vector<const Field*> fields;
    /// A sentence for each worksheet, row or column that was ignored.
    std::vector<Phrase> warnings;
    /// A CSV file has the first, and a workbook the second.
    std::string encoding;
    std::string worksheet;

    /// The first title that would look different in a wrong encoding, or else the very first.
    [[nodiscard]] const std::string& sample_title() const;
};

/// There is at least one sale, and each passes the checks of a sale's JSON. Throws `BadSheet`, or `Invalid`
/// for an option.
SheetContent read_sales_from_sheet(std::string_view bytes, const SheetOptions& options, const Stores& stores,
                                   SheetOutline& outline);

}  // namespace seckill::sales
