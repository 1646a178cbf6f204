#include "sales/import/cells.hpp"

#include <algorithm>
#include <array>
#include <regex>
#include <stdexcept>

#include <fmt/core.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include "base/text.hpp"

namespace seckill::sales {
namespace {

std::string normalized(std::string_view text, const icu::Normalizer2* (*form)(UErrorCode&)) {
    UErrorCode status = U_ZERO_ERROR;
    const auto* const normalizer = form(status);
    if (normalizer == nullptr) throw std::runtime_error{u_errorName(status)};
    std::string result;
    icu::StringByteSink sink{&result};
    normalizer->normalizeUTF8(0, text, sink, nullptr, status);
    return result;
}

/// `2:30 pm` and `下午2:30` as `14:30`.
std::string with_24_hours(const std::string& text) {
    static const std::regex pattern{R"((.*?) ?(上午|下午| ) ?(1[0-2]|0?[1-9])((?::\d\d)+) ?(am|pm)?)"};
    std::smatch parts;
    if (!std::regex_match(text, parts, pattern) || (parts[2] == " ") != parts[5].matched) return text;
    const bool afternoon = parts[2] == "下午" || parts[5] == "pm";
    return fmt::format("{} {}{}", parts.str(1), std::stoi(parts[3]) % 12 + (afternoon ? 12 : 0),
                       parts.str(4));
}

const std::regex& year_last_pattern() {
    static const std::regex pattern{R"((\d\d?)([-/.])(\d\d?)\2(\d\d|\d{4}),?( .*)?)"};
    return pattern;
}

/// In lower case and ordinary width. Between two digits a separator stays, since `1-11` is not `11-1`.
std::string without_separators(std::string_view text, std::string_view separators) {
    const auto is_digit = [](char sign) { return sign >= '0' && sign <= '9'; };
    std::string folded;
    bool separated = false;
    for (const char sign : normalized(text, icu::Normalizer2::getNFKCCasefoldInstance)) {
        const bool separates = separators.find(sign) != std::string_view::npos;
        if (separated && is_digit(sign) && !folded.empty() && is_digit(folded.back())) folded += ' ';
        if (!separates) folded += sign;
        separated = separates;
    }
    return folded;
}

}  // namespace

std::string tidy_cell(std::string_view cell) {
    for (std::size_t before = 0; before != cell.size();) {
        before = cell.size();
        cell = trim(cell);
        for (const std::string_view blank : {"\u00A0", "\u3000", "\u200B", "\uFEFF"}) {
            if (cell.starts_with(blank)) cell.remove_prefix(blank.size());
            if (cell.ends_with(blank)) cell.remove_suffix(blank.size());
        }
    }
    if (cell.starts_with("=\"") && cell.find('"', 2) == cell.size() - 1)
        cell = cell.substr(2, cell.size() - 3);
    std::string text;
    for (std::size_t at = 0; at < cell.size(); ++at) {
        if (!cell.substr(at).starts_with("\r\n")) text += cell[at] == '\r' ? '\n' : cell[at];
    }
    return normalized(text, icu::Normalizer2::getNFCInstance);
}

std::string folded_sku(std::string_view sku) {
    return without_separators(sku, " \n");
}

std::string folded_name(std::string_view name) {
    return without_separators(name, " \n_-");
}

std::string plain_form(std::string_view cell) {
    return cell.size() > 128 ? "" : normalized(cell, icu::Normalizer2::getNFKCCasefoldInstance);
}

std::optional<Decimal> decimal_in(const std::string& text) {
    // Without groups, in thousands, or in India's lakhs.
    static const std::regex pattern{
        R"((\d+|[1-9]\d{0,2}([,. ']|’)\d{3}(?:\2\d{3})*|[1-9]\d?(?:,\d\d)+(,)\d{3})(?:([.,])(\d+))?)"};
    std::smatch parts;
    if (!std::regex_match(text, parts, pattern)) return std::nullopt;
    const auto& mark = parts[4];
    if (mark.matched && (mark == parts[2] || mark == parts[3])) return std::nullopt;
    Decimal decimal{.whole = parts[1], .fraction = parts[5], .mark = mark.matched ? *mark.first : '\0'};
    std::erase_if(decimal.whole, [](char sign) { return sign < '0' || sign > '9'; });
    return decimal;
}

std::optional<std::int64_t> Decimal::as_whole_number() const {
    return fraction.find_first_not_of('0') == std::string::npos ? parse_integer(whole) : std::nullopt;
}

CellValue<bool> truth_in(std::string_view cell) {
    // A spreadsheet translates TRUE and FALSE when it saves them.
    constexpr std::array yes{"true", "yes", "y", "1", "是", "真", "wahr", "vrai", "verdadero"};
    constexpr std::array no{"false", "no", "n", "0", "否", "假", "falsch", "faux", "falso"};
    const auto word = plain_form(cell);
    if (std::ranges::count(yes, word) > 0) return true;
    if (std::ranges::count(no, word) > 0) return false;
    return tl::unexpected{phrase("must be true or false", "必须是“是”或“否”")};
}

bool is_word_for_total(std::string_view cell) {
    constexpr std::array words{"total", "totals", "grandtotal", "subtotal", "sum",
                               "summe", "gesamt", "totale",     "合计",     "总计",
                               "小计",  "汇总",   "合計",       "總計",     "小計"};
    return std::ranges::count(words, without_separators(plain_form(cell), " :-")) > 0;
}

std::optional<YearLastDate> year_last_date_in(std::string_view cell) {
    const auto text = with_24_hours(plain_form(cell));
    std::smatch parts;
    if (!std::regex_match(text, parts, year_last_pattern())) return std::nullopt;
    // `27/11/13` may also begin with its year, so it shows nothing.
    if (parts.length(4) == 2) return YearLastDate{};
    YearLastDate date{.is_like_german = parts[2] == "."};
    if (std::stoi(parts[1]) > 12) date.only_order = DateOrder::day_first;
    if (std::stoi(parts[3]) > 12) date.only_order = DateOrder::month_first;
    return date;
}

std::optional<std::string> time_in(std::string_view cell, std::optional<DateOrder> order) {
    auto text = with_24_hours(plain_form(cell));
    std::ranges::transform(text, text.begin(), [](char sign) {  // For UTC and GMT.
        return sign >= 'a' && sign <= 'z' ? static_cast<char>(sign - 'a' + 'A') : sign;
    });
    std::smatch parts;
    if (!std::regex_match(text, parts, year_last_pattern())) return text;
    if (!order) return std::nullopt;
    const bool day_first = order == DateOrder::day_first;
    return fmt::format("{}{}-{}-{}{}", parts.length(4) == 2 ? "20" : "", parts.str(4),
                       parts.str(day_first ? 3 : 1), parts.str(day_first ? 1 : 3), parts.str(5));
}

bool has_lost_digits(std::string_view cell) {
    static const std::regex pattern{R"(\d([.,]\d+)?e\+\d{2,3})"};
    return std::regex_match(plain_form(cell), pattern);
}

}  // namespace seckill::sales
