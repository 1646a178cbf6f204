#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

#include "base/phrase.hpp"

/// What spreadsheets make of numbers, truths and times. An error is a cause, to follow the cell's
/// text.
namespace seckill::sales {

template <typename T>
using CellValue = tl::expected<T, Phrase>;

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
    /// Nothing if it has decimals other than zeros, or is too large.
    [[nodiscard]] std::optional<std::int64_t> as_whole_number() const;
};

/// Of a text in its `plain_form`.
std::optional<Decimal> decimal_in(const std::string& text);

CellValue<bool> truth_in(std::string_view cell);

/// Like `Total`, `Summe:` or `合计`.
bool is_word_for_total(std::string_view cell);

/// What a date that does not begin with its year shows of the order of day and month.
struct YearLastDate {
    /// `13/11/2027` can only be read with the day first.
    std::optional<DateOrder> only_order;
    /// It has points and a whole year: `01.02.2027`.
    bool is_like_german = false;
};
std::optional<YearLastDate> year_last_date_in(std::string_view cell);

/// Rewrites `4/13/2027 2:30 PM` as `2027-4-13 14:30`, for `Zone::parse`. Nothing if that needs an `order`.
std::optional<std::string> time_in(std::string_view cell, std::optional<DateOrder> order);

/// Whether it is like `6.90123E+12`, which is what is left of a barcode that was taken for a number.
bool has_lost_digits(std::string_view cell);

}  // namespace seckill::sales
