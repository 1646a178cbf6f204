#include "base/log.hpp"

#include <atomic>
#include <charconv>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "base/text.hpp"
#include "base/time.hpp"

namespace seckill::log {
namespace {

std::atomic<Format> chosen_format{Format::text};
std::atomic<Sink> chosen_sink{nullptr};
std::atomic<Level> least_level{Level::info};
std::atomic<bool> logs_orders{true};

bool is_wanted(Level level) {
    return level >= least_level && chosen_sink != nullptr;
}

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
    constexpr std::size_t longest_value = 1000;
    if (format == Format::json) {
        line.append(line.empty() ? "{\"" : ",\"").append(field.name()).append("\":");
    } else {
        line.append(line.empty() ? "" : " ").append(field.name()).append("=");
    }
    const auto value = field.value();
    const bool is_one_word = !value.empty() && value.size() <= longest_value &&
                             is_printable_ascii_without<' ', '"', '=', '\\'>(value);
    const bool is_quoted = format == Format::json || !is_one_word;
    if (is_quoted) line += '"';
    if (is_one_word) {
        line += value;
    } else {
        for (const char letter : printable(value, longest_value)) {
            if (letter == '"' || letter == '\\') line += '\\';
            line += letter;
        }
    }
    if (is_quoted) line += '"';
}

/// In a rush a thread logs many wins within one millisecond.
const std::string& spelt_time() {
    thread_local Instant spelt;
    thread_local std::string text;
    if (const auto now = current_time(); std::exchange(spelt, now) != now) text = Zone{}.format(now);
    return text;
}

void write_line(Level level, std::string_view event, Fields fields, const RequestIds& request,
                std::int64_t suppressed = 0) {
    const Format format = chosen_format;
    thread_local std::string line;
    line.clear();
    append(line, format, {"time", spelt_time()});
    append(line, format, {"level", level_names.at(static_cast<std::size_t>(level))});
    append(line, format, {"event", event});
    for (const auto& field : fields) append(line, format, field);
    if (!request.empty()) {
        append(line, format, {"request_id", request.request()});
        append(line, format, {"trace_id", request.trace()});
    }
    if (suppressed > 0) append(line, format, {"suppressed", suppressed});
    line += format == Format::json ? "}\n" : "\n";
    chosen_sink.load()(level, line);
}

void write_unless_flooding(Level level, std::string_view event, Fields fields, const RequestIds& request) {
    if (!is_wanted(level)) return;
    if (const auto suppressed = pass_flood_gate(event))
        write_line(level, event, fields, request, *suppressed);
}

}  // namespace

Field::Field(std::string_view name, std::int64_t number) : name_{name} {
    digit_count_ = std::to_chars(digits_.begin(), digits_.end(), number).ptr - digits_.begin();
}

void start(Format format, Sink sink) {
    chosen_format = format;
    chosen_sink = sink;
}

void choose(Level least, bool orders) {
    least_level = least;
    logs_orders = orders;
}

void info(std::string_view event, Fields fields) {
    write_unless_flooding(Level::info, event, fields, {});
}

void warn(std::string_view event, Fields fields, const RequestIds& request) {
    write_unless_flooding(Level::warn, event, fields, request);
}

void error(std::string_view event, Fields fields, const RequestIds& request) {
    if (is_wanted(Level::error)) write_line(Level::error, event, fields, request);
}

void order(Level level, std::string_view event, Fields fields, const RequestIds& request) {
    if (wants_orders(level)) write_line(level, event, fields, request);
}

bool wants_orders(Level level) {
    return logs_orders && is_wanted(level);
}

}  // namespace seckill::log
