#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "base/currency.hpp"
#include "sales/import/cells.hpp"

/// What spreadsheets make of money.
namespace seckill::sales {

/// What a sheet shows of the commas in its numbers. That decides whether `1,299` and `1.299` can be read.
enum class Comma : std::uint8_t {
    groups,          ///< Nothing speaks against English usage.
    may_be_decimal,  ///< Semicolons separate the cells.
    is_decimal,      ///< An amount is like `19,99`.
};

/// Reads the amounts of one sheet, in the currency as it is now.
class AmountReader {
public:
    explicit AmountReader(const Currency& currency) : code_{currency.code()}, digits_{currency.digits()} {}

    /// In the minor unit, without rounding: `19.99`, `¥19,800`, `1 299,5 €`, `49,- EUR`.
    CellValue<std::int64_t> read(std::string_view cell, Comma comma);
    /// Of a workbook's number, whose point is never a separator of thousands.
    [[nodiscard]] CellValue<std::int64_t> read_number(std::string_view cell);
    /// The point or comma of an amount, if that can only be a decimal one. Otherwise 0.
    [[nodiscard]] char decimal_mark_in(std::string_view cell) const;
    /// Whether the sign, in its plain form, is empty or stands for this currency.
    [[nodiscard]] bool is_own_sign(const std::string& sign);
    /// Like `49.00`, which a column in the minor unit would take for 0.49.
    [[nodiscard]] bool looks_like_a_price_tag(std::string_view cell) const;

private:
    [[nodiscard]] CellValue<std::int64_t> in_minor_unit(Decimal amount, Comma comma) const;
    [[nodiscard]] CellValue<std::int64_t> without_rounding(Decimal amount) const;
    [[nodiscard]] Phrase too_many_decimals() const;

    std::string code_;
    int digits_;
    /// Looked up for the first amount that has a sign, because that reads every language of ICU.
    std::set<std::string> own_signs_;
};

}  // namespace seckill::sales
