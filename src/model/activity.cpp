#include "model/activity.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/text.hpp"

namespace seckill {
namespace {

std::string pack_counts(std::span<const std::int64_t> counts) {
    std::string packed;
    for (const auto count : counts) append_packed(packed, count);
    return packed;
}

/// Fills `counts` for as long as there are words.
void take_counts(std::string_view& words, std::span<std::int64_t> counts) {
    for (auto& count : counts) count = words.empty() ? 0 : take_number(words);
}

/// These were the second, the stock, the plain outcomes, the latencies, and then perhaps the other outcomes.
std::optional<Activity> read_figures(std::string_view words) {
    Activity activity;
    if (unpack_numbers(words).size() < 2 + plain_outcomes + activity.latencies.size()) return std::nullopt;
    activity.second += std::chrono::seconds{take_number(words)};
    activity.stock = take_number(words);
    take_counts(words, std::span{activity.replies}.first(plain_outcomes));
    take_counts(words, activity.latencies);
    take_counts(words, std::span{activity.replies}.subspan(plain_outcomes));
    return activity;
}

}  // namespace

std::vector<std::string> to_stream_fields(const Activity& activity) {
    return {"second",    std::to_string(activity.second.time_since_epoch().count()),
            "stock",     std::to_string(activity.stock),
            "replies",   pack_counts(activity.replies),
            "latencies", pack_counts(activity.latencies)};
}

std::optional<Activity> read_activity_entry(std::span<const std::string_view> fields) {
    if (fields.size() == 2 && fields.front() == "figures") return read_figures(fields.back());
    if (fields.empty() || fields.front() != "second") return std::nullopt;
    Activity activity;
    for (std::size_t at = 0; at + 1 < fields.size(); at += 2) {
        auto words = fields[at + 1];
        if (fields[at] == "second") activity.second += std::chrono::seconds{take_number(words)};
        if (fields[at] == "stock") activity.stock = take_number(words);
        if (fields[at] == "replies") take_counts(words, activity.replies);
        if (fields[at] == "latencies") take_counts(words, activity.latencies);
    }
    return activity;
}

void Activity::count(Outcome outcome, std::chrono::microseconds latency) {
    ++replies[index(outcome)];
    ++latencies[std::ranges::lower_bound(latency_bounds, latency.count()) - latency_bounds.begin()];
}

void Activity::merge(const Activity& other) {
    stock = std::min(stock, other.stock);
    std::ranges::transform(replies, other.replies, replies.begin(), std::plus{});
    std::ranges::transform(latencies, other.latencies, latencies.begin(), std::plus{});
}

bool Activity::empty() const {
    return std::reduce(replies.begin(), replies.end()) == 0;
}

double Activity::latency_at(double quantile) const {
    double rank = quantile * static_cast<double>(std::reduce(latencies.begin(), latencies.end()));
    double lower = 0;
    for (std::size_t bucket = 0; bucket < latency_bounds.size(); ++bucket) {
        const auto inside = static_cast<double>(latencies[bucket]);
        const auto upper = static_cast<double>(latency_bounds[bucket]) / 1000;
        if (inside > 0 && rank <= inside) return lower + (upper - lower) * rank / inside;
        rank -= inside;
        lower = upper;
    }
    return lower;
}

}  // namespace seckill
