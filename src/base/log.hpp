#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "base/request_ids.hpp"

/// One line for each event. Of `info` and `warn`, an event is written at most 10 times in 10 s; the next line
/// of its kind says how many were left out.
namespace seckill::log {

enum class Format : std::uint8_t { text, json };
enum class Level : std::uint8_t { debug, info, warn, error };

inline constexpr std::array<std::string_view, 4> level_names{"debug", "info", "warn", "error"};

/// Takes a whole line, on any thread.
using Sink = void (*)(Level, std::string_view line);

/// Nothing is logged before this is called, so that commands print only their own output.
void start(Format format, Sink sink);
/// Which lines are written: those of `least` and above, and among them those of orders or not.
void choose(Level least, bool orders);

/// It points into its text, so it lives only as an argument.
class Field {
public:
    Field(std::string_view name, std::string_view text) : name_{name}, text_{text} {}
    Field(std::string_view name, std::int64_t number);
    template <typename Id>
        requires std::is_enum_v<Id>
    Field(std::string_view name, Id id) : Field{name, static_cast<std::int64_t>(id)} {}

    [[nodiscard]] std::string_view name() const { return name_; }
    [[nodiscard]] std::string_view value() const {
        return digit_count_ > 0 ? std::string_view{digits_.data(), digit_count_} : text_;
    }

private:
    std::string_view name_;
    std::string_view text_;
    std::array<char, 20> digits_{};
    std::size_t digit_count_ = 0;
};

using Fields = std::initializer_list<Field>;

// `event` is a literal. A line ends with the ids of the `request` that caused it, if it has any.
void info(std::string_view event, Fields fields = {});
void warn(std::string_view event, Fields fields = {}, const RequestIds& request = {});
/// For what a person must look into, such as the only record of a buyer's loss.
void error(std::string_view event, Fields fields = {}, const RequestIds& request = {});

/// A line of `log.orders`. It names no buyer, so that an erasure need not reach into logs.
void order(Level level, std::string_view event, Fields fields, const RequestIds& request);
[[nodiscard]] bool wants_orders(Level level);

}  // namespace seckill::log
