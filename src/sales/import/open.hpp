#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sales/import/options.hpp"
#include "sales/import/outline.hpp"
#include "sales/import/sheet.hpp"

namespace seckill::sales {

struct OpenedSheet {
    Sheet sheet;
    /// A CSV file has the first, and a workbook the second.
    std::string encoding;
    std::string worksheet;
    /// A sentence for each other worksheet that has something in it.
    std::vector<Phrase> warnings;
};

/// From the bytes of a CSV file or an .xlsx workbook. Throws `BadSheet`, or `Invalid` for an option.
OpenedSheet open_sheet(std::string_view bytes, const SheetOptions& options, SheetOutline& outline);

/// Whether a text would look different in a wrong encoding.
bool shows_its_encoding(std::string_view text);

}  // namespace seckill::sales
