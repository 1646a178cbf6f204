#include <seckill/limiter/token_bucket.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace seckill::limiter {

Clock::duration interval_of(double rate) {
    if (std::isnan(rate) || rate < 1.0 / 86'400) {
        throw std::invalid_argument{"a rate must be at least one permit a day"};
    }
    const auto interval =
        std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>{1 / rate});
    return std::max(interval, Clock::duration{1});
}

TokenBucket::TokenBucket(double permits_per_second, Clock::time_point now)
    : interval_{interval_of(permits_per_second)}, spent_until_{now} {}

std::optional<Clock::time_point> TokenBucket::reserve(Clock::time_point now, Clock::duration patience,
                                                      int permits) {
    if (permits < 1) throw std::invalid_argument{"at least one permit must be asked for"};
    auto seen = spent_until_.load(std::memory_order_relaxed);
    while (true) {
        const auto turn = std::max(seen, now - std::chrono::seconds{1});
        if (turn - now > std::max(patience, Clock::duration::zero())) return std::nullopt;
        if (spent_until_.compare_exchange_weak(seen, turn + permits * interval_, std::memory_order_relaxed)) {
            return std::max(turn, now);
        }
    }
}

}  // namespace seckill::limiter
