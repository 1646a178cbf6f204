#include "sales/import/options.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/denial.hpp"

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

std::optional<DateOrder> parse_date_order(const std::optional<std::string>& word) {
    if (!word) return std::nullopt;
    if (folded_name(*word) == "dayfirst") return DateOrder::day_first;
    if (folded_name(*word) == "monthfirst") return DateOrder::month_first;
    throw Invalid{"dates", "must be day-first or month-first"};
}

}  // namespace seckill::sales
