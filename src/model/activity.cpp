#include "model/activity.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace seckill {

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
