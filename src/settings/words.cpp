#include "settings/words.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <boost/algorithm/string/case_conv.hpp>

#include "base/names.hpp"
#include "base/text.hpp"

namespace seckill {
namespace {

template <class Number>
std::optional<Number> parse_all_of(std::string_view word) {
    word = trim(word);
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
    if (error != std::errc{} || end != word.end()) return std::nullopt;
    return number;
}

}  // namespace

std::string lowercase_word(std::string_view word) {
    return boost::to_lower_copy(std::string{word}, std::locale::classic());
}

std::optional<std::int64_t> parse_whole_number(std::string_view word) {
    std::string digits{trim(word)};
    // Only separators at every third digit are dropped: "1,5" is not fifteen.
    for (std::size_t behind = 4; digits.size() > behind; behind += 3) {
        const std::size_t separator = digits.size() - behind;
        if (digits[separator] != ',' && digits[separator] != '_') break;
        digits.erase(separator, 1);
    }
    return parse_all_of<std::int64_t>(digits);
}

std::optional<double> parse_number(std::string_view word) {
    const auto number = parse_all_of<double>(word);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string nearest_word(std::string_view word, const std::vector<std::string>& known) {
    constexpr std::size_t longest_compared = 64;
    const std::string lower = lowercase_word(word.substr(0, longest_compared));
    return *std::ranges::min_element(known, {}, [&](const auto& name) { return edit_distance(lower, name); });
}

}  // namespace seckill
