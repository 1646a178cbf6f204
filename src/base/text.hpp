#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seckill {

/// The whole text as a decimal number.
std::optional<std::int64_t> parse_integer(std::string_view text);

std::string_view trim(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);

/// Whether it has only ASCII from the space to the tilde, and none of the `unwanted` signs.
template <char... unwanted>
bool is_printable_ascii_without(std::string_view text) {
    // Without a branch, the compiler tests many bytes at once. Each win has ids to test, and each payment its
    // rows.
    unsigned char flaws = 0;
    for (const char sign : text) flaws |= (int{sign < ' ' || sign > '~'} | ... | int{sign == unwanted});
    return flaws == 0;
}

/// What follows `Bearer` in an Authorization header.
std::optional<std::string_view> bearer_token(std::string_view authorization);

/// The number of characters, or nothing if the text is not UTF-8.
std::optional<std::size_t> count_characters(std::string_view text);

/// Reads `bytes` by their byte order mark, or else as `encoding`. What is not text becomes U+FFFD.
std::string to_utf8(std::string_view bytes, const char* encoding = "UTF-8");

/// At most `limit` bytes of anything, with control characters and broken UTF-8 spelled as `\xNN`.
std::string printable(std::string_view text, std::size_t limit = 200);

std::string to_hex(std::string_view bytes);
/// Throws std::exception on any other text.
std::string from_hex(std::string_view digits);

/// Takes the text before the next space off `words`. The second throws std::runtime_error unless it is a
/// number.
std::string_view take_word(std::string_view& words);
std::int64_t take_number(std::string_view& words);

/// Lists of ids are kept in Redis and MySQL as decimal numbers with a space between them.
void append_packed(std::string& packed, std::int64_t value);
/// Throws std::runtime_error on any other text.
std::vector<std::int64_t> unpack_numbers(std::string_view packed);

}  // namespace seckill
