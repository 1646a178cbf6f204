#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

/// One line on standard error for each event. An event is written at most 10 times in 10 s; the next line
/// of its kind says how many were left out.
namespace seckill::log {

enum class Format : std::uint8_t { text, json, none };

/// Nothing is logged before this is called, so that commands print only their own output.
void start(Format format);

struct Field {
    Field(std::string_view key, std::string_view text) : name{key}, value{text} {}
    Field(std::string_view key, std::int64_t number) : name{key}, value{std::to_string(number)} {}
    template <typename Id>
        requires std::is_enum_v<Id>
    Field(std::string_view key, Id id) : Field{key, static_cast<std::int64_t>(id)} {}

    std::string_view name;
    std::string value;
};

/// `event` is a literal.
void info(std::string_view event, std::initializer_list<Field> fields = {});
void warn(std::string_view event, std::initializer_list<Field> fields = {});
/// A warning that is never left out, because the line is the only record of a buyer's loss.
void warn_always(std::string_view event, std::initializer_list<Field> fields);

}  // namespace seckill::log
