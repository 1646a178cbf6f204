#include "sales/import/xlsx/values.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <chrono>
#include <cmath>

#include <fmt/core.h>
#include <unicode/unistr.h>

#include "sales/import/xlsx/package.hpp"

namespace seckill::sales::xlsx {
namespace {

using Shows = NumberFormat::Shows;

/// The signs that format a positive number, in lower case and without literal text, colours and locales.
std::string placeholders_of(std::string_view code) {
    std::string signs;
    for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
        const char sign = code[at];
        if (sign == '"' || sign == '[') {
            const auto end = std::min(code.find(sign == '[' ? ']' : '"', at + 1), code.size());
            // `[h]` counts hours beyond 24.
            if (sign == '[' && code.find_first_not_of("hmsHMS", at + 1) == end) signs += 'h';
            at = end;
        } else if (sign == '\\' || sign == '_' || sign == '*') {
            ++at;
        } else {
            signs += static_cast<char>(std::tolower(static_cast<unsigned char>(sign)));
        }
    }
    return signs;
}

SheetCell date_cell(double days, Shows shows, DateSystem dates) {
    using namespace std::chrono;
    // The 1900 system counts a 29 February 1900, so this start is right for every day after that.
    const sys_days start = dates == DateSystem::from_1904 ? 1904y / January / 1 : 1899y / December / 30;
    const auto moment = start + round<seconds>(duration<double, std::chrono::days::period>{days});
    const auto midnight = floor<std::chrono::days>(moment);
    const year_month_day day{midnight};
    const hh_mm_ss time{moment - midnight};
    const auto date_text = fmt::format("{}-{:02}-{:02}", static_cast<int>(day.year()),
                                       static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()));
    const auto time_text = fmt::format("{:02}:{:02}:{:02}", time.hours().count(), time.minutes().count(),
                                       time.seconds().count());
    if (days < 1) return {time_text, CellType::date};
    if (shows == Shows::date && moment == midnight) return {date_text, CellType::date};
    return {date_text + " " + time_text, CellType::date};
}

}  // namespace

NumberFormat format_with_code(std::string_view code) {
    constexpr std::size_t most_padding = 64;
    const auto signs = placeholders_of(code);
    const auto has = [&](std::string_view any) { return signs.find_first_of(any) != std::string::npos; };
    if (has("yd")) return {has("hs") ? Shows::date_and_time : Shows::date};
    if (has("hs")) return {Shows::time};
    if (has("m")) return {Shows::date};
    if (has("%")) return {Shows::percent};
    const bool adds_signs = code.substr(0, code.find(';')).find_first_of("\"\\-.,") != std::string_view::npos;
    const bool pads = signs.size() <= most_padding && signs.find_first_not_of('0') == std::string::npos;
    return {.least_digits = static_cast<std::uint8_t>(pads ? signs.size() : 0), .adds_signs = adds_signs};
}

NumberFormat built_in_format(std::int64_t id) {
    const auto within = [id](int first, int last) { return id >= first && id <= last; };
    if (within(9, 10)) return {Shows::percent};
    if (id == 22) return {Shows::date_and_time};
    // Those from 27 to 36 and from 50 to 58 are for Chinese, Japanese and Korean. Some are a time in one
    // of those and a date in another; as a date, a cell keeps any time but midnight.
    if (within(18, 21) || within(32, 33) || within(45, 47)) return {Shows::time};
    if (within(14, 17) || within(27, 36) || within(50, 58)) return {Shows::date};
    return {.adds_signs = within(2, 8) || within(37, 44)};
}

SheetCell number_cell(std::string_view stored, NumberFormat format, DateSystem dates) {
    constexpr double days_to_year_10000 = 2'958'466;
    double value = 0;
    const auto* const end = stored.end();
    const auto [stop, error] = std::from_chars(stored.begin(), end, value);
    if (error != std::errc{} || stop != end || !std::isfinite(value))
        refuse_damaged(quoted_cell(stored) + " is no number");
    if (format.shows == Shows::percent) return {fmt::format("{:.15g}%", value * 100), CellType::number};
    if (format.shows != Shows::number && value >= 0 && value < days_to_year_10000)
        return date_cell(value, format.shows, dates);
    auto text = fmt::format("{:.15g}", value);
    if (text.size() < format.least_digits && text.find_first_not_of("0123456789") == std::string::npos)
        text.insert(0, format.least_digits - text.size(), '0');
    return {.text = std::move(text), .type = CellType::number, .is_shown_otherwise = format.adds_signs};
}

std::string unescaped(std::string_view text) {
    constexpr std::size_t escape_size = 7;
    std::string plain;
    while (!text.empty()) {
        std::uint16_t character = 0;
        const auto* const start = text.data();
        if (text.size() >= escape_size && text.starts_with("_x") && text[6] == '_' &&
            std::from_chars(start + 2, start + 6, character, 16).ptr == start + 6) {
            icu::UnicodeString{static_cast<char16_t>(character)}.toUTF8String(plain);
            text.remove_prefix(escape_size);
        } else {
            const auto run = text.substr(0, text.find('_', 1));
            plain += run;
            text.remove_prefix(run.size());
        }
    }
    return plain;
}

}  // namespace seckill::sales::xlsx
