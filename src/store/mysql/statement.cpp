#include "store/mysql/statement.hpp"

#include <iterator>
#include <stdexcept>

#include <fmt/compile.h>

#include "base/text.hpp"

namespace seckill::detail {

void write_integer(std::string& out, std::int64_t value) {
    const fmt::format_int digits{value};
    out.append(digits.data(), digits.size());
}

void write_text(std::string& out, std::string_view text) {
    // Between quotes, these two are all that any `sql_mode` gives a meaning to.
    if (is_printable_ascii_without<'\'', '\\'>(text)) {
        out.append("'").append(text).append("'");
    } else {
        out.append("_utf8mb4 X'").append(to_hex(text)).append("'");
    }
}

void write_instant(std::string& out, Instant instant) {
    const auto day = std::chrono::floor<std::chrono::days>(instant);
    const std::chrono::year_month_day date{day};
    const std::chrono::hh_mm_ss time{instant - day};
    fmt::format_to(std::back_inserter(out), FMT_COMPILE("'{:04}-{:02}-{:02} {:02}:{:02}:{:02}.{:03}'"),
                   int{date.year()}, unsigned{date.month()}, unsigned{date.day()}, time.hours().count(),
                   time.minutes().count(), time.seconds().count(), time.subseconds().count());
}

Sql splice(std::string_view statement, std::span<const std::string> arguments) {
    Sql sql;
    std::size_t next = 0;
    for (auto mark = statement.find('?'); mark != std::string_view::npos; mark = statement.find('?')) {
        sql.text += statement.substr(0, mark);
        const auto rest = statement.substr(mark + 1);
        const auto digits = rest.substr(0, rest.find_first_not_of("0123456789"));
        const auto numbered = parse_integer(digits);
        const auto index = numbered ? static_cast<std::size_t>(*numbered - 1) : next++;
        if (index >= arguments.size()) throw std::logic_error{"a statement lacks an argument"};
        sql.text += arguments[index];
        statement.remove_prefix(mark + 1 + digits.size());
    }
    sql.text += statement;
    return sql;
}

}  // namespace seckill::detail
