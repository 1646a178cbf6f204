#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <tl/expected.hpp>

namespace seckill {

using Instant = std::chrono::sys_time<std::chrono::milliseconds>;

using Clock = std::chrono::steady_clock;

inline Instant current_time() {
    return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

/// What a date without a time means: the day's first moment, or that of the next day.
enum class DayEdge : std::uint8_t { start, end };

/// The shop's time zone: it reads the times that people type and writes those they see.
class Zone {
public:
    /// UTC.
    Zone();
    /// An IANA name or an offset like `+08:00`; empty for the machine's. Throws std::invalid_argument.
    explicit Zone(const std::string& name);

    /// The IANA name of the machine's zone.
    static std::string name_on_this_machine();

    /// Whether its clocks show the same as the other's at every time that a sale can have from now on.
    [[nodiscard]] bool keeps_time_with(const Zone& other) const;
    /// Changes this zone and every copy of it, on whichever thread that is in use.
    void change_to(const Zone& other) const;

    /// Reads a date and time, or milliseconds since 1970, to the second. A date alone needs an `edge`.
    /// The error says what is wrong, to follow the name of a field.
    [[nodiscard]] tl::expected<Instant, std::string> parse(std::string_view text,
                                                           std::optional<DayEdge> edge = std::nullopt) const;

    /// `2027-04-13T10:00:00+08:00`, with milliseconds if there are any.
    [[nodiscard]] std::string format(Instant instant) const;
    /// `2027-04-13T10:00:00`, as hmdp writes it.
    [[nodiscard]] std::string format_without_offset(Instant instant) const;

    /// What a clock on the shop's wall shows, as if that were UTC, and back.
    [[nodiscard]] Instant to_wall_clock(Instant instant) const;
    [[nodiscard]] Instant from_wall_clock(Instant wall) const;

private:
    struct Rules;
    std::shared_ptr<Rules> rules_;
};

}  // namespace seckill
