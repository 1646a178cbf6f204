#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sales/import/options.hpp"
#include "sales/import/sheet.hpp"

/// The columns that a sheet of sales may have, and what they may be called.
namespace seckill::sales {

/// A longer cell is no name. Folding a whole description for each option would take long.
inline constexpr std::size_t longest_column_name = 512;

enum class CellKind : std::uint8_t { text, count, amount, minor_amount, currency, truth, time };

struct SheetColumn {
    std::string_view name;
    /// The field of the JSON that it fills.
    std::string_view field;
    CellKind kind = CellKind::count;
};

/// By their folded names.
const std::map<std::string, SheetColumn>& known_columns();

/// Both are null if no column has that name.
const SheetColumn* column_with_own_name(std::string_view name);
const SheetColumn* column_named(std::string_view own_or_chinese_name);

/// The options that speak of columns, checked.
struct ColumnChoices {
    struct Choice {
        const SheetColumn* column = nullptr;
        /// What followed the `=`.
        std::string text;
    };

    /// Throws `Invalid`.
    explicit ColumnChoices(const SheetOptions& options);

    /// Whether an option says where this field comes from.
    [[nodiscard]] bool decides(std::string_view field) const;
    /// Accepts our names, and those that an option mentions. It refers to this object.
    [[nodiscard]] IsColumnName name_test() const;
    [[nodiscard]] bool names_title(std::string_view name) const;

    std::vector<Choice> renamed;
    std::vector<Choice> set;
    std::vector<const SheetColumn*> fill_down;
    std::vector<const SheetColumn*> skip_without;
};

/// The names in `Sale price|Regular price` or `Handle+Size`.
std::vector<std::string_view> split_column_names(std::string_view text, char sign);

}  // namespace seckill::sales
