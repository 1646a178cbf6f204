#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

/// What spreadsheets make of numbers, truths and times. An error is a cause, to follow the cell's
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

/// In lower case, with ASCII for full-width signs and no-break spaces. It is empty for a text that is too
/// long for a number or a time, which std::regex could not match without exhausting the stack.
std::string plain_form(std::string_view cell);

/// A number as it was written, without its separators of thousands.
struct Decimal {
    std::string whole;
    std::string fraction;
    /// The point or comma before the fraction, or 0.
    char mark = 0;

    /// `1.299` and `1,299` have either three decimals or a separator of thousands.
    [[nodiscard]] bool is_ambiguous() const {
        return fraction.size() == 3 && whole.size() <= 3 && whole.front() != '0';
    }
};

/// Of a text in its `plain_form`.
std::optional<Decimal> decimal_in(const std::string& text);

/// `12000`, `12,000` or `12000.00`.
std::optional<std::int64_t> count_in(std::string_view cell, bool comma_is_decimal);

CellValue<bool> truth_in(std::string_view cell);

/// Rewrites `4/13/2027 2:30 PM` as `2027-4-13 14:30`, for `Zone::parse`. Nothing if that needs an `order`.
std::optional<std::string> time_in(std::string_view cell, std::optional<DateOrder> order);

/// Whether it is like `6.90123E+12`, which is what is left of a barcode that was taken for a number.
bool has_lost_digits(std::string_view cell);

}  // namespace seckill::sales
