#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "sales/import/xlsx/package.hpp"
#include "sales/import/xlsx/values.hpp"

namespace seckill::sales::xlsx {

/// What a workbook says once, for the cells of all its worksheets.
struct SharedParts {
    std::vector<std::string> strings;
    /// By the number of a cell's style.
    std::vector<NumberFormat> formats;
    DateSystem dates = DateSystem::from_1900;
    /// The program that wrote it could not calculate, and asks the next one to.
    bool awaits_calculation = false;
};

/// Whether the element holds a piece of a string, and not of its pronunciation.
inline bool is_piece_of_string(const Element& element) {
    return element.name == "t" && element.parent != "rPh";
}

/// Throws `BadSheet` if it is damaged.
Grid read_worksheet(Package& package, const std::string& part, const SharedParts& shared,
                    std::size_t most_rows);

}  // namespace seckill::sales::xlsx
