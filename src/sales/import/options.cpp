#include "sales/import/options.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/denial.hpp"
#include "sales/import/wording.hpp"

namespace seckill::sales {

std::string SheetOptions::advise(std::string_view parameter, std::string_view value) const {
    const auto shown = printable(value);
    if (!from_command_line) return fmt::format("{}={}", parameter, shown);
    std::string flag = "--";
    for (const char letter : parameter) {
        const bool begins_word = letter >= 'A' && letter <= 'Z';
        flag += begins_word ? std::string{'-', static_cast<char>(letter - 'A' + 'a')} : std::string{letter};
    }
    const bool needs_quotes = shown.find_first_of(" *?#&|;<>()") != std::string::npos;
    return needs_quotes ? fmt::format("{} '{}'", flag, shown) : fmt::format("{} {}", flag, shown);
}

Phrase SheetOptions::advise_no_column(std::string_view field) const {
    return technical("give " + advise("column", fmt::format("{}=", field)),
                     phrase("choose “No column” for {}", "请为{}选择“不使用任何列”", field_named(field)));
}

Phrase SheetOptions::advise_choosing(std::string_view field, std::string_view name) const {
    return technical("choose, like " + advise("column", fmt::format("{}={}", field, name)),
                     phrase("choose the column for {}", "请为{}选择一列", field_named(field)));
}

std::optional<DateOrder> parse_date_order(const std::optional<std::string>& word) {
    if (!word) return std::nullopt;
    if (folded_name(*word) == "dayfirst") return DateOrder::day_first;
    if (folded_name(*word) == "monthfirst") return DateOrder::month_first;
    throw Invalid{"dates", "must be day-first or month-first"};
}

}  // namespace seckill::sales
