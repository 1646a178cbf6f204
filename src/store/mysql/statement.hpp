#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <tuple>

#include "base/time.hpp"

namespace seckill {

/// SQL that is ours, not a user's text. As an argument it is spliced in as it is.
struct Sql {
    std::string text;

    /// Adds a statement that travels in the same round trip, and runs only if those before it succeeded.
    Sql& then(const Sql& next) {
        text.append(text.empty() ? "" : ";").append(next.text);
        return *this;
    }
};

namespace detail {

void write_integer(std::string& out, std::int64_t value);
void write_text(std::string& out, std::string_view text);
void write_instant(std::string& out, Instant instant);
Sql splice(std::string_view statement, std::span<const std::string> arguments);

template <typename T>
void write(std::string& out, const T& value) {
    if constexpr (std::same_as<T, Sql>) {
        out += value.text;
    } else if constexpr (std::same_as<T, Instant>) {
        write_instant(out, value);
    } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
        write_integer(out, static_cast<std::int64_t>(value));
    } else if constexpr (std::convertible_to<const T&, std::string_view>) {
        write_text(out, value);
    } else if constexpr (requires { value.count(); }) {
        write_integer(out, value.count());
    } else if constexpr (requires { value.has_value(); }) {
        if (value) write(out, *value);
        if (!value) out += "NULL";
    } else if constexpr (std::ranges::range<T>) {
        if (std::ranges::empty(value)) out += "NULL,";
        for (const auto& element : value) {
            write(out, element);
            out += ',';
        }
        out.pop_back();
    } else {
        out += '(';
        std::apply([&](const auto&... fields) { ((write(out, fields), out += ','), ...); }, value);
        out.back() = ')';
    }
}

}  // namespace detail

/// Puts literals in place of `?` (the next argument) and `?2` (the second). A range becomes a list and a
/// tuple a row, which prepared statements cannot do. Text is never escaped: unless it is safe between quotes
/// as it stands, it is written in hex.
template <typename... Arguments>
Sql statement(std::string_view text, const Arguments&... arguments) {
    std::array<std::string, sizeof...(Arguments)> literals;
    [[maybe_unused]] std::size_t next = 0;
    (detail::write(literals[next++], arguments), ...);
    return detail::splice(text, literals);
}

}  // namespace seckill
