#pragma once

#include <string>
#include <string_view>

#include "base/time.hpp"
#include "orders/rows.hpp"

namespace seckill::api {

/// A cell that a spreadsheet shows as written and never runs. What it would round or take for a number or a
/// date becomes `="..."`; what it would take for a formula, whichever separator it expects,
/// gets an apostrophe before it.
std::string csv_text(std::string_view text);

/// Orders as CSV, a page at a time. It has a BOM, without which Excel misreads UTF-8.
class CsvExport {
public:
    CsvExport(orders::Filter filter, Zone zone) : filter_{std::move(filter)}, zone_{std::move(zone)} {}

    static std::string header();
    /// Empty at the end.
    std::string next_rows(Reader& mysql);

private:
    orders::Filter filter_;
    Zone zone_;
};

}  // namespace seckill::api
