#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "sales/import/sheet.hpp"

/// A workbook keeps a price, a barcode and a date alike as a binary fraction. Its format tells them apart.
namespace seckill::sales::xlsx {

struct NumberFormat {
    enum class Shows : std::uint8_t { number, percent, date, date_and_time, time };

    Shows shows = Shows::number;
    /// 5 for `00000`, which shows 731 as 00731.
    std::uint8_t least_digits = 0;
    /// It shows more than the digits: text, dashes, separators or decimals.
    bool adds_signs = false;
};

/// Of a code like `yyyy-mm-dd hh:mm` or `#,##0.00 "USD"`.
NumberFormat format_with_code(std::string_view code);
/// Of the formats that a workbook names only by their numbers.
NumberFormat built_in_format(std::int64_t id);

/// The year from which a workbook counts its days.
enum class DateSystem : std::uint8_t { from_1900, from_1904 };

/// With the 15 digits that a spreadsheet keeps, so `19.989999999999998` is 19.99. A longer number gets an
/// exponent. Throws `BadSheet` if `stored` is no number.
SheetCell number_cell(std::string_view stored, NumberFormat format, DateSystem dates);

/// A workbook spells a control character like `_x000D_`.
std::string unescaped(std::string_view text);

}  // namespace seckill::sales::xlsx
