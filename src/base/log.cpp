#include "base/log.hpp"

#include <atomic>
#include <chrono>
#include <cstdio>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "base/time.hpp"

namespace seckill::log {
namespace {

std::atomic<Format> chosen_format{Format::none};

/// How many lines of this event were left out since its last, or nothing if this one is left out too.
std::optional<std::int64_t> pass_flood_gate(std::string_view event) {
    struct Budget {
        std::chrono::steady_clock::time_point renewal;
        int left = 0;
        std::int64_t suppressed = 0;
    };
    static std::mutex mutex;
    static std::map<std::string_view, Budget> budgets;

    const std::scoped_lock lock{mutex};
    auto& budget = budgets[event];
    if (const auto now = std::chrono::steady_clock::now(); now >= budget.renewal) {
        budget.renewal = now + std::chrono::seconds{10};
        budget.left = 10;
    }
    if (budget.left == 0) {
        ++budget.suppressed;
        return std::nullopt;
    }
    --budget.left;
    return std::exchange(budget.suppressed, 0);
}

void append(std::string& line, Format format, const Field& field) {
    const auto value = printable(field.value, 1000);
    if (format == Format::json) {
        line.append(line.empty() ? "{\"" : ",\"").append(field.name).append("\":");
    } else {
        line.append(line.empty() ? "" : " ").append(field.name).append("=");
        if (!value.empty() && value.find_first_of(" \"=\\") == std::string::npos) {
            line += value;
            return;
        }
    }
    line += '"';
    for (const char letter : value) {
        if (letter == '"' || letter == '\\') line += '\\';
        line += letter;
    }
    line += '"';
}

void write_line(std::string_view level, std::string_view event, std::initializer_list<Field> fields,
                std::optional<std::int64_t> suppressed) {
    const Format format = chosen_format;
    if (format == Format::none || !suppressed) return;

    std::string line;
    append(line, format, {"time", Zone{}.format(current_time())});
    append(line, format, {"level", level});
    append(line, format, {"event", event});
    for (const auto& field : fields) append(line, format, field);
    if (*suppressed > 0) append(line, format, {"suppressed", *suppressed});
    line += format == Format::json ? "}\n" : "\n";
    std::fputs(line.c_str(), stderr);
}

}  // namespace

void start(Format format) {
    chosen_format = format;
}

void info(std::string_view event, std::initializer_list<Field> fields) {
    write_line("info", event, fields, pass_flood_gate(event));
}

void warn(std::string_view event, std::initializer_list<Field> fields) {
    write_line("warn", event, fields, pass_flood_gate(event));
}

void warn_always(std::string_view event, std::initializer_list<Field> fields) {
    write_line("warn", event, fields, 0);
}

}  // namespace seckill::log
