#pragma once

#include <string>
#include <string_view>

#include "domain/time.hpp"
#include "records/orders.hpp"

namespace seckill::http {

/// A cell that a spreadsheet shows as written and never runs. What it would round or take for a number or a
/// date becomes `="..."`; what it would take for a formula gets a leading apostrophe.
std::string csv_text(std::string_view text);

/// Orders as CSV, a page at a time. It has a BOM, without which Excel misreads UTF-8.
class CsvExport {
public:
    CsvExport(records::OrderFilter filter, domain::Zone zone)
        : filter_{std::move(filter)}, zone_{std::move(zone)} {}

    static std::string header();
    /// Empty at the end.
    std::string next_rows(records::Connection& mysql);

private:
    records::OrderFilter filter_;
    domain::Zone zone_;
};

}  // namespace seckill::http
