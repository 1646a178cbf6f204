#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sales/import/sheet.hpp"

namespace seckill::sales {

/// What a file has, in its own words, for somebody who must say where the sales are in it.
struct SheetOutline {
    struct Worksheet {
        std::string name;
        bool is_hidden = false;
    };

    struct Column {
        std::string name;
        /// The beginning of its first filled cell.
        std::string sample;
        /// The column of ours that its name stands for, if there is one.
        std::string_view known_as;
    };

    /// A CSV file has none.
    std::vector<Worksheet> worksheets;
    std::vector<Column> columns;
};

/// The columns that have a name, even if none of the names is known.
std::vector<SheetOutline::Column> outline_columns(const Grid& grid, const IsColumnName& is_column_name);

}  // namespace seckill::sales
