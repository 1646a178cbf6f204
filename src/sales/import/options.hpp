#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sales/import/cells.hpp"

namespace seckill::sales {

/// What the person who imports says about a sheet.
struct SheetOptions {
    /// Of a CSV file without a byte order mark.
    std::string encoding = "UTF-8";
    std::optional<std::string> worksheet;
    std::optional<DateOrder> dates;
    /// Like `title=Name`: the column that gives a field.
    std::vector<std::string> columns;
    /// Like `stock=10`: a field's value in all rows.
    std::vector<std::string> values;
    /// Fields whose empty cell repeats the one above.
    std::vector<std::string> fill_down;
    /// Fields without which a row is no sale.
    std::vector<std::string> skip_without;
    bool from_command_line = false;

    /// For a message: `--skip-without price` on the command line, and else `skipWithout=price`.
    [[nodiscard]] std::string advise(std::string_view parameter, std::string_view value) const;
    /// How to say that no column gives a field.
    [[nodiscard]] Phrase advise_no_column(std::string_view field) const;
    /// How to say that a field comes from the column with this name.
    [[nodiscard]] Phrase advise_choosing(std::string_view field, std::string_view name) const;
};

/// `day-first` or `month-first`. Throws `Invalid`.
std::optional<DateOrder> parse_date_order(const std::optional<std::string>& word);

}  // namespace seckill::sales
