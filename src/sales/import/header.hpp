#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sales/import/columns.hpp"

namespace seckill::sales {

/// Where each row of one sheet has the value of one of our columns.
struct ColumnSource {
    const SheetColumn* column = nullptr;
    /// The first of these cells that is filled has it, unless they are joined.
    std::vector<std::size_t> positions;
    bool joins = false;
    /// Without positions, it is this in all rows.
    std::string value;

    [[nodiscard]] SheetCell cell_in(const SheetRow& row) const;
};

/// The column of ours that one of a sheet's `names` gives unless an option says otherwise, or null.
const SheetColumn* column_by_name(const std::vector<SheetCell>& names, std::size_t at);

/// Matches the sheet's names with ours, and adds a warning for each column that it ignores. Throws `BadSheet`
/// if a column is missing, is there twice, or seems misspelt.
std::vector<ColumnSource> read_header(const Sheet& sheet, const SheetOptions& options,
                                      std::vector<Phrase>& warnings);

}  // namespace seckill::sales
