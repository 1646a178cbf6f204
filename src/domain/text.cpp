#include "domain/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

namespace seckill::domain {
namespace {

/// The length of the character that starts the text, or 0 if it is not well formed.
std::size_t character_size(std::string_view text) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    if (byte(0) < 0x80) return 1;
    const std::size_t size = byte(0) >= 0xF0 ? 4 : byte(0) >= 0xE0 ? 3 : 2;
    if (byte(0) < 0xC2 || byte(0) > 0xF4 || text.size() < size) return 0;
    char32_t code = byte(0) & (0x7FU >> size);
    for (std::size_t at = 1; at < size; ++at) {
        if ((byte(at) & 0xC0U) != 0x80) return 0;
        code = code << 6U | (byte(at) & 0x3FU);
    }
    const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return overlong || surrogate || code > 0x10FFFF ? 0 : size;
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
        const auto size = character_size(text);
        if (size == 0) return std::nullopt;
        text.remove_prefix(size);
    }
    return count;
}

std::string printable(std::string_view text, std::size_t limit) {
    std::string result;
    while (!text.empty() && result.size() < limit) {
        const auto size = character_size(text);
        const auto character = text.substr(0, std::max<std::size_t>(size, 1));
        const bool control =
            character < " " || character == "\x7F" || (character >= "\xC2" && character < "\xC2\xA0");
        if (size == 0 || control) {
            for (const char byte : character) result += "\\x" + to_hex({&byte, 1});
        } else {
            result += character;
        }
        text.remove_prefix(character.size());
    }
    return text.empty() ? result : result + "…";
}

std::string to_hex(std::string_view bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    hex.reserve(2 * bytes.size());
    for (const unsigned char byte : bytes) {
        hex += digits[byte / 16];
        hex += digits[byte % 16];
    }
    return hex;
}

void append_packed(std::string& packed, std::int64_t value) {
    std::array<char, 20> digits{};
    if (!packed.empty()) packed += ' ';
    packed.append(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr);
}

std::string pack(std::span<const Holder> holders) {
    std::string packed;
    for (const auto& holder : holders) {
        append_packed(packed, number(holder.buyer));
        append_packed(packed, number(holder.order));
    }
    return packed;
}

std::vector<std::int64_t> unpack_numbers(std::string_view packed) {
    std::vector<std::int64_t> numbers;
    while (!packed.empty()) {
        const auto word = packed.substr(0, packed.find(' '));
        const auto value = parse_integer(word);
        if (!value) throw std::runtime_error{"not a number in a list of ids: " + printable(word)};
        numbers.push_back(*value);
        packed.remove_prefix(std::min(packed.size(), word.size() + 1));
    }
    return numbers;
}

std::vector<Holder> unpack_holders(std::string_view packed) {
    const auto numbers = unpack_numbers(packed);
    if (numbers.size() % 2 != 0) throw std::runtime_error{"a buyer without an order in a list of holders"};
    std::vector<Holder> holders;
    holders.reserve(numbers.size() / 2);
    for (std::size_t at = 0; at < numbers.size(); at += 2) {
        holders.push_back({.buyer = BuyerId{numbers[at]}, .order = OrderId{numbers[at + 1]}});
    }
    return holders;
}

}  // namespace seckill::domain
