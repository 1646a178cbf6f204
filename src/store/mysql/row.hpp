#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/time.hpp"

namespace seckill {

/// One row of a result, read from left to right.
class Row {
public:
    Row(char** cells, const unsigned long* lengths, std::span<const std::string_view> columns)
        : cells_{cells}, lengths_{lengths}, columns_{columns} {}

    [[nodiscard]] std::span<const std::string_view> columns() const { return columns_; }

    /// NULL leaves a target as it is. A `string_view` is valid only while the row is being visited.
    template <typename... Targets>
    void read(Targets&... targets) {
        (read_next(targets), ...);
    }

private:
    template <typename T>
    void read_next(T& target) {
        const char* const cell = *cells_++;
        const auto length = *lengths_++;
        if (cell != nullptr) convert({cell, length}, target);
    }

    template <typename T>
    static void convert(std::string_view cell, T& target) {
        if constexpr (std::same_as<T, std::string> || std::same_as<T, std::string_view>) {
            target = cell;
        } else if constexpr (std::same_as<T, Instant>) {
            target = instant(cell);
        } else if constexpr (requires { target.emplace(); }) {
            convert(cell, target.emplace());
        } else {
            target = static_cast<T>(integer(cell));
        }
    }

    static std::int64_t integer(std::string_view cell);
    static Instant instant(std::string_view cell);

    char** cells_;
    const unsigned long* lengths_;
    std::span<const std::string_view> columns_;
};

}  // namespace seckill
