#include "tools/drill/tally.hpp"

#include <algorithm>
#include <cmath>

namespace seckill::cli::drill {
namespace {

constexpr Seconds first_bucket{1e-6};
constexpr double bucket_growth = 1.01;

}  // namespace

void Latencies::add(Seconds latency) {
    const double steps = std::log(std::max(latency / first_bucket, 1.0)) / std::log(bucket_growth);
    ++buckets_[std::min(static_cast<std::size_t>(std::lround(steps)), buckets_.size() - 1)];
    ++count_;
}

Seconds Latencies::at(double quantile) const {
    std::int64_t seen = 0;
    const auto* bucket = std::ranges::find_if(buckets_, [&](std::int64_t count) {
        return static_cast<double>(seen += count) >= quantile * static_cast<double>(count_);
    });
    return first_bucket * std::pow(bucket_growth, bucket - buckets_.begin());
}

void Counts::add(std::string_view name, std::int64_t more) {
    auto count = counts_.find(name);
    if (count == counts_.end()) count = counts_.emplace(name, 0).first;
    count->second += more;
}

}  // namespace seckill::cli::drill
