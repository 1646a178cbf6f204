#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/verdict.hpp"

namespace seckill {

/// Upper ends of the latency buckets, in microseconds. One more bucket takes what is slower.
inline constexpr std::array<std::int64_t, 14> latency_bounds{250,     500,       1'000,     2'500,    5'000,
                                                             10'000,  25'000,    50'000,    100'000,  250'000,
                                                             500'000, 1'000'000, 2'500'000, 5'000'000};

/// The purchases of one sale in one second. Those of several gateways add up.
struct Activity {
    std::chrono::sys_seconds second;
    std::int64_t stock = 0;
    std::array<std::int64_t, outcome_names.size()> replies{};
    std::array<std::int64_t, latency_bounds.size() + 1> latencies{};

    void count(Outcome outcome, std::chrono::microseconds latency);
    void merge(const Activity& other);
    [[nodiscard]] bool empty() const;
    /// In milliseconds, interpolated within its bucket.
    [[nodiscard]] double latency_at(double quantile) const;
};

/// The names and values of an entry in a sale's activity stream: `second S stock N replies <counts> latencies
/// <counts>`.
std::vector<std::string> to_stream_fields(const Activity& activity);
/// Also reads the single field `figures` that earlier releases wrote. Nothing for an entry of neither kind.
std::optional<Activity> read_activity_entry(std::span<const std::string_view> fields);

}  // namespace seckill
