#include "base/time.hpp"

#include <algorithm>
#include <atomic>
#include <optional>
#include <stdexcept>

#include <cctz/time_zone.h>
#include <unicode/timezone.h>

#include "base/text.hpp"

namespace seckill {
namespace {

constexpr std::string_view like_a_time = "must be a time like 2027-04-13 10:00 or 2027-04-13T10:00:00+08:00";

struct Date {
    int year = 0;
    int month = 0;
    int day = 0;
};

struct TimeOfDay {
    int hour = 0;
    int minute = 0;
    int second = 0;

    bool operator==(const TimeOfDay&) const = default;
};

constexpr TimeOfDay end_of_day{.hour = 24};

/// Reads a time from left to right.
class TimeReader {
public:
    explicit TimeReader(std::string_view text) : rest_{trim(text)} {}

    bool skip(std::string_view any_of) {
        if (rest_.empty() || any_of.find(rest_.front()) == std::string_view::npos) return false;
        rest_.remove_prefix(1);
        return true;
    }

    bool skip_word(std::string_view word) {
        if (!rest_.starts_with(word)) return false;
        rest_.remove_prefix(word.size());
        return true;
    }

    void expect(std::string_view any_of) { good_ = skip(any_of) && good_; }

    int digits(std::size_t least, std::size_t most) {
        const auto count = std::min({rest_.find_first_not_of("0123456789"), rest_.size(), most});
        good_ = good_ && count >= least;
        const auto value = parse_integer(rest_.substr(0, count)).value_or(0);
        rest_.remove_prefix(count);
        return static_cast<int>(value);
    }

    std::optional<std::chrono::minutes> offset() {
        const bool named = skip_word("UTC") || skip_word("GMT");
        if (named ? rest_.empty() : skip("Zz")) return std::chrono::minutes{0};
        const bool west = rest_.starts_with('-');
        if (!skip("+-")) {
            good_ = good_ && !named;
            return std::nullopt;
        }
        const int hours = digits(named ? 1 : 2, 2);
        const int minutes = skip(":") || !rest_.empty() ? digits(2, 2) : 0;
        good_ = good_ && hours <= 18 && minutes < 60;
        return std::chrono::minutes{(west ? -1 : 1) * (hours * 60 + minutes)};
    }

    Date date() {
        Date date{.year = digits(4, 4)};
        if (!skip_word("年")) expect("-/.");
        date.month = digits(1, 2);
        if (!skip_word("月")) expect("-/.");
        date.day = digits(1, 2);
        return date;
    }

    TimeOfDay time_of_day() {
        TimeOfDay time{.hour = digits(1, 2)};
        if (!skip_word("：")) expect(":");
        time.minute = digits(2, 2);
        if (skip(":") || skip_word("：")) time.second = digits(2, 2);
        if (skip(".,")) digits(1, 9);
        return time;
    }

    [[nodiscard]] bool read_all() const { return good_ && rest_.empty(); }

private:
    std::string_view rest_;
    bool good_ = true;
};

cctz::time_zone find_zone(const std::string& name) {
    TimeReader reader{name};
    if (const auto offset = reader.offset(); offset && reader.read_all())
        return cctz::fixed_time_zone(*offset);
    cctz::time_zone zone;
    if (!cctz::load_time_zone(name, &zone)) {
        throw std::invalid_argument{"unknown time zone \"" + printable(name) +
                                    "\"; write it like Asia/Shanghai"};
    }
    return zone;
}

/// Only 12 or 13 digits, from 1973 on: a smaller number is seconds, or a date without its dashes.
tl::expected<Instant, std::string> from_epoch_milliseconds(std::int64_t count) {
    if (count < 100'000'000'000 || count > 9'999'999'999'999)
        return tl::unexpected{std::string{like_a_time} +
                              ", or milliseconds since 1970, which have 13 digits"};
    return std::chrono::floor<std::chrono::seconds>(Instant{std::chrono::milliseconds{count}});
}

/// Nothing for 30 February or 25:00, which cctz would carry over. 24:00 is the next midnight.
std::optional<cctz::civil_second> in_calendar(const Date& date, const TimeOfDay& time) {
    const cctz::civil_day day{date.year, date.month, date.day};
    const bool time_exists = time == end_of_day || (time.hour < 24 && time.minute < 60 && time.second < 60);
    if (day.month() != date.month || day.day() != date.day || !time_exists) return std::nullopt;
    return cctz::civil_second{date.year, date.month, date.day, time.hour, time.minute, time.second};
}

}  // namespace

struct Zone::Rules {
    std::atomic<cctz::time_zone> zone;
};

Zone::Zone() : rules_{std::make_shared<Rules>(cctz::utc_time_zone())} {}

Zone::Zone(const std::string& name)
    : rules_{std::make_shared<Rules>(name.empty() ? cctz::local_time_zone() : find_zone(name))} {}

std::string Zone::name_on_this_machine() {
    const std::unique_ptr<icu::TimeZone> zone{icu::TimeZone::detectHostTimeZone()};
    icu::UnicodeString id;
    std::string name;
    return zone->getID(id).toUTF8String(name);
}

bool Zone::keeps_time_with(const Zone& other) const {
    constexpr std::chrono::sys_days last_day{std::chrono::year{2038} / 1 / 19};
    for (auto time = current_time(); time < last_day; time += std::chrono::days{1}) {
        if (to_wall_clock(time) != other.to_wall_clock(time)) return false;
    }
    return true;
}

void Zone::change_to(const Zone& other) const {
    rules_->zone = other.rules_->zone.load();
}

tl::expected<Instant, std::string> Zone::parse(std::string_view text, std::optional<DayEdge> edge) const {
    if (const auto count = parse_integer(trim(text))) return from_epoch_milliseconds(*count);

    TimeReader reader{text};
    const auto date = reader.date();
    const bool day_is_marked = reader.skip_word("日");
    const bool date_alone = edge && reader.read_all();
    auto time = edge == DayEdge::end ? end_of_day : TimeOfDay{};
    if (!date_alone) {
        if (!day_is_marked) reader.expect("Tt ");
        reader.skip(" ");
        time = reader.time_of_day();
        reader.skip(" ");
    }
    const auto offset = reader.offset();
    if (!reader.read_all()) return tl::unexpected{std::string{like_a_time}};

    const auto civil = in_calendar(date, time);
    if (!civil) return tl::unexpected{std::string{"is not a date and time of the calendar"}};
    if (offset) return cctz::convert(*civil, cctz::utc_time_zone()) - *offset;
    // A day begins once, even where the clocks change at midnight.
    if (date_alone || time == end_of_day) return cctz::convert(*civil, rules_->zone.load());
    const auto found = rules_->zone.load().lookup(*civil);
    if (found.kind != cctz::time_zone::civil_lookup::UNIQUE) {
        return tl::unexpected{std::string{"falls in a change of the clocks; add its offset, like +01:00"}};
    }
    return found.pre;
}

std::string Zone::format(Instant instant) const {
    const bool whole = instant == std::chrono::floor<std::chrono::seconds>(instant);
    return cctz::format(whole ? "%Y-%m-%dT%H:%M:%S%Ez" : "%Y-%m-%dT%H:%M:%E3S%Ez", instant,
                        rules_->zone.load());
}

std::string Zone::format_without_offset(Instant instant) const {
    return cctz::format("%Y-%m-%dT%H:%M:%S", instant, rules_->zone.load());
}

Instant Zone::to_wall_clock(Instant instant) const {
    return instant + std::chrono::seconds{rules_->zone.load().lookup(instant).offset};
}

Instant Zone::from_wall_clock(Instant wall) const {
    return cctz::convert(cctz::convert(wall, cctz::utc_time_zone()), rules_->zone.load());
}

}  // namespace seckill
