#include "base/request_ids.hpp"

#include <algorithm>
#include <array>
#include <random>

#include <fmt/compile.h>

#include "base/text.hpp"

namespace seckill {
namespace {

bool is_lowercase_hex(std::string_view text) {
    return std::ranges::all_of(
        text, [](char sign) { return (sign >= '0' && sign <= '9') || (sign >= 'a' && sign <= 'f'); });
}

bool is_hex_but_not_zero(std::string_view text) {
    return is_lowercase_hex(text) && text.find_first_not_of('0') != std::string_view::npos;
}

bool needs_no_quoting(std::string_view text) {
    return is_printable_ascii_without<' ', '"', '\\'>(text);
}

/// These ids must differ from all others, but need not be secret.
void append_random_id(std::string& text) {
    thread_local auto generator = [] {
        std::random_device chance;
        std::seed_seq seed{chance(), chance(), chance(), chance()};
        return std::mt19937_64{seed};
    }();
    std::array<char, RequestIds::trace_digits> digits{};
    fmt::format_to(digits.data(), FMT_COMPILE("{:016x}{:016x}"), generator(), generator());
    text.append(digits.data(), digits.size());
}

}  // namespace

bool is_traceparent(std::string_view text) {
    // version-trace-parent-flags, of 2, 32, 16 and 2 digits. A later version may add fields.
    constexpr std::size_t length = 55;
    if (text.size() < length || text.starts_with("ff")) return false;
    if (text.size() > length && (text.starts_with("00") || text[length] != '-')) return false;
    return text[2] == '-' && text[35] == '-' && text[52] == '-' && is_lowercase_hex(text.substr(0, 2)) &&
           is_hex_but_not_zero(text.substr(3, 32)) && is_hex_but_not_zero(text.substr(36, 16)) &&
           is_lowercase_hex(text.substr(53, 2));
}

void RequestIds::take_from_headers(std::string_view request_id, std::string_view traceparent) {
    packed.clear();
    const bool joins_a_trace = is_traceparent(traceparent);
    if (joins_a_trace) {
        packed += traceparent.substr(3, trace_digits);
    } else {
        append_random_id(packed);
    }
    if (!request_id.empty() && request_id.size() <= longest_request_id && needs_no_quoting(request_id)) {
        packed += request_id;
    } else if (joins_a_trace) {
        append_random_id(packed);  // The trace's id is that of other requests too.
    }
}

void append_word(std::string& words, const RequestIds& ids) {
    if (!words.empty()) words += ' ';
    words += ids.empty() ? "-" : std::string_view{ids.packed};
}

RequestIds RequestIds::from_word(std::string_view word) {
    const bool fits = word.size() >= trace_digits && word.size() <= trace_digits + longest_request_id;
    return {fits && needs_no_quoting(word) ? std::string{word} : ""};
}

}  // namespace seckill
