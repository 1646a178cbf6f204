#pragma once

#include <optional>
#include <string>
#include <vector>

#include <boost/json/value.hpp>

#include "sales/import/amounts.hpp"
#include "sales/import/header.hpp"

namespace seckill::sales {

/// Turns cells into the values of a sale's JSON. A cell like `1.500` or `1/2/2027` means different things in
/// different countries, so it is read in the manner that the other cells of its sheet show.
class CellReader {
public:
    CellReader(const Sheet& sheet, const std::vector<ColumnSource>& sources, const SheetOptions& options,
               const Currency& currency);

    /// An error is a cause, to follow the cell's text.
    CellValue<boost::json::value> read(const SheetCell& cell, const SheetColumn& column);

    /// Says in which order dates were read, if one of them could be read in both and no option decided it.
    [[nodiscard]] std::optional<Phrase> warning() const;

private:
    struct Manner {
        Comma comma = Comma::groups;
        /// An amount is like `19.99`.
        bool has_decimal_point = false;
        std::optional<DateOrder> dates;
    };

    void learn_numbers(const Sheet& sheet, const std::vector<ColumnSource>& sources);
    void learn_dates(const Sheet& sheet, const std::vector<ColumnSource>& sources);
    [[nodiscard]] CellValue<boost::json::value> read_count(const SheetCell& cell, const SheetColumn& column,
                                                           const Manner& manner) const;

    const SheetOptions& options_;
    std::string currency_code_;
    AmountReader amounts_;
    Manner of_sheet_;
    bool has_date_of_either_order_ = false;
    bool may_have_swapped_dates_ = false;
};

}  // namespace seckill::sales
