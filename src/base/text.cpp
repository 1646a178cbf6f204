#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <boost/algorithm/hex.hpp>

namespace seckill {
namespace {

/// Takes one character off the text. It is negative for bytes that are not UTF-8.
UChar32 take_character(std::string_view& text) {
    std::size_t size = 0;
    UChar32 character = 0;
    U8_NEXT(text.data(), size, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
    text.remove_prefix(size);
    return character;
}

}  // namespace

std::optional<std::int64_t> parse_integer(std::string_view text) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc{} && end == text.end() ? std::optional{value} : std::nullopt;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
    const auto lower = [](char letter) {
        return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
    };
    return std::ranges::equal(left, right, {}, lower, lower);
}

std::optional<std::string_view> bearer_token(std::string_view authorization) {
    constexpr std::string_view scheme = "Bearer ";
    if (!equal_ignoring_case(authorization.substr(0, scheme.size()), scheme)) return std::nullopt;
    return trim(authorization.substr(scheme.size()));
}

std::optional<std::size_t> count_characters(std::string_view text) {
    std::size_t count = 0;
    for (; !text.empty(); ++count) {
        if (take_character(text) < 0) return std::nullopt;
    }
    return count;
}

std::string to_utf8(std::string_view bytes, const char* encoding) {
    UErrorCode status = U_ZERO_ERROR;
    const auto size = static_cast<std::int32_t>(bytes.size());
    std::int32_t signature_size = 0;
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the size.
    const char* const declared = ucnv_detectUnicodeSignature(bytes.data(), size, &signature_size, &status);
    std::string text;
    return icu::UnicodeString{bytes.data() + signature_size, size - signature_size,
                              declared ? declared : encoding}
        .toUTF8String(text);
}

std::string printable(std::string_view text, std::size_t limit) {
    std::string result;
    while (!text.empty() && result.size() < limit) {
        const auto before = text;
        const auto character = take_character(text);
        const auto bytes = before.substr(0, before.size() - text.size());
        if (character < 0 || u_charType(character) == U_CONTROL_CHAR) {
            for (const char byte : bytes) result += "\\x" + to_hex({&byte, 1});
        } else {
            result += bytes;
        }
    }
    return text.empty() ? result : result + "…";
}

std::string to_hex(std::string_view bytes) {
    std::string hex(2 * bytes.size(), '\0');
    boost::algorithm::hex_lower(bytes.begin(), bytes.end(), hex.begin());
    return hex;
}

void append_packed(std::string& packed, std::int64_t value) {
    std::array<char, 20> digits{};
    if (!packed.empty()) packed += ' ';
    packed.append(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

std::string from_hex(std::string_view digits) {
    std::string bytes;
    boost::algorithm::unhex(digits, std::back_inserter(bytes));
    return bytes;
}

std::string_view take_word(std::string_view& words) {
    const auto word = words.substr(0, words.find(' '));
    words.remove_prefix(std::min(words.size(), word.size() + 1));
    return word;
}

std::int64_t take_number(std::string_view& words) {
    const auto word = take_word(words);
    const auto value = parse_integer(word);
    if (!value) throw std::runtime_error{"not a number in a list of ids: " + printable(word)};
    return *value;
}

std::vector<std::int64_t> unpack_numbers(std::string_view packed) {
    std::vector<std::int64_t> numbers;
    while (!packed.empty()) numbers.push_back(take_number(packed));
    return numbers;
}

}  // namespace seckill
