#include "settings/duration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "settings/usage_error.hpp"
#include "settings/words.hpp"

namespace seckill {
namespace {

struct DurationUnit {
    std::string_view name;
    std::chrono::milliseconds length;
};

constexpr std::array<DurationUnit, 7> duration_units{{
    {"d", std::chrono::days{1}},
    {"h", std::chrono::hours{1}},
    {"m", std::chrono::minutes{1}},
    {"s", std::chrono::seconds{1}},
    {"ms", std::chrono::milliseconds{1}},
    {"min", std::chrono::minutes{1}},
    {"sec", std::chrono::seconds{1}},
}};

std::string_view take_front(std::string_view& text, std::size_t length) {
    const std::string_view front = text.substr(0, length);
    text.remove_prefix(front.size());
    return front;
}

}  // namespace

std::optional<std::chrono::milliseconds> try_parse_duration(std::string_view text) {
    constexpr std::string_view digits = "0123456789.";
    const std::string lower = lowercase_word(trim(text));
    if (lower == "0") return std::chrono::milliseconds{0};

    std::chrono::duration<double, std::milli> total{0};
    std::string_view rest = lower;
    do {
        const auto count = parse_number(take_front(rest, rest.find_first_not_of(digits)));
        const auto name = trim(take_front(rest, rest.find_first_of(digits)));
        const auto* unit = std::ranges::find(duration_units, name, &DurationUnit::name);
        if (!count || unit == duration_units.end()) return std::nullopt;
        total += *count * unit->length;
    } while (!rest.empty());

    // Less than a millisecond must not turn into 0, which often means "never".
    if (total > std::chrono::years{100} || (total.count() > 0 && total.count() < 1)) return std::nullopt;
    return std::chrono::round<std::chrono::milliseconds>(total);
}

std::chrono::milliseconds parse_duration(std::string_view text) {
    if (const auto duration = try_parse_duration(text)) return *duration;
    throw UsageError{fmt::format("\"{}\" is not a duration; write it like 500ms, 10s, 15m, 2h or 30d", text)};
}

std::string format_duration(std::chrono::milliseconds duration) {
    if (duration.count() == 0) return "0s";
    const auto* unit = std::ranges::find_if(duration_units, [&](const DurationUnit& candidate) {
        return (duration % candidate.length).count() == 0;
    });
    return fmt::format("{}{}", duration / unit->length, unit->name);
}

}  // namespace seckill
