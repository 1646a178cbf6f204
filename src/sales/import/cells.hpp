#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

/// What spreadsheets make of numbers, money, truths and times. An error is a cause, to follow the cell's
/// text.
namespace seckill::sales {

template <typename T>
using CellValue = tl::expected<T, std::string>;

enum class DateOrder : std::uint8_t { day_first, month_first };

/// Without the blanks round it, with Unix line ends and composed accents, and `007` for `="007"`.
std::string tidy_cell(std::string_view cell);

/// The same for `payWithin`, `pay_within`, `Pay Within` and their full-width forms.
std::string folded_name(std::string_view name);
/// The same, but dashes and underscores count.
std::string folded_sku(std::string_view sku);

/// Whether it is an amount like `19,99`. In a sheet that has one, `1,299` need not be over a thousand.
bool has_decimal_comma(std::string_view cell);

/// Yuan as fen, without rounding: `19.99`, `¥1,299.50`, `1 299,5 元`.
CellValue<std::int64_t> fen_in(std::string_view cell, bool comma_is_decimal);

/// `12000`, `12,000` or `12000.00`.
std::optional<std::int64_t> count_in(std::string_view cell, bool comma_is_decimal);

CellValue<bool> truth_in(std::string_view cell);

/// Rewrites `4/13/2027 2:30 PM` as `2027-4-13 14:30`, for `Zone::parse`. Nothing if that needs an `order`.
std::optional<std::string> time_in(std::string_view cell, std::optional<DateOrder> order);

/// Whether it is like `6.90123E+12`, which is what is left of a barcode that was taken for a number.
bool has_lost_digits(std::string_view cell);

}  // namespace seckill::sales
