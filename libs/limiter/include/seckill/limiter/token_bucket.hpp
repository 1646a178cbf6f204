#pragma once

#include <atomic>
#include <chrono>
#include <optional>

namespace seckill::limiter {

using Clock = std::chrono::steady_clock;

/// The time that one permit takes to make. Throws std::invalid_argument unless `rate` is at least one
/// a day. Rates above a billion a second count as that.
Clock::duration interval_of(double rate);

/// A rate limiter with the semantics of Guava's `RateLimiter.create(rate)`: it starts empty, saves up to
/// one second's permits while idle, and lets the next caller pay for what this one took.
///
/// It never sleeps and takes no lock: it says when to go, and the caller waits as it likes.
class TokenBucket {
public:
    TokenBucket(double permits_per_second, Clock::time_point now);

    /// The moment at which the caller may go. If that is more than `patience` away, takes nothing.
    [[nodiscard]] std::optional<Clock::time_point> reserve(Clock::time_point now, Clock::duration patience,
                                                           int permits = 1);

private:
    Clock::duration interval_;
    /// In the past, the distance to now is the saved permits; in the future, it is the debt.
    std::atomic<Clock::time_point> spent_until_;
};

}  // namespace seckill::limiter
