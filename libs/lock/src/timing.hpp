#pragma once

#include <algorithm>
#include <chrono>
#include <random>

namespace seckill::lock::detail {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Millis = std::chrono::milliseconds;

inline constexpr Time never = Time::max();
inline constexpr Millis shortest_lease{10};
inline constexpr Millis longest_lease = std::chrono::days{30};

/// `now + wait`, without overflow.
inline Time after(Time now, Millis wait) {
    if (wait >= std::chrono::duration_cast<Millis>(never - now)) return never;
    return now + std::max(wait, Millis{0});
}

/// The times that follow from a lease. They count from when the request was sent, because Redis cannot have
/// started its own count any earlier.
struct Lease {
    Millis length;

    /// The last tenth is kept back for clock drift, and for the holder to stop in.
    [[nodiscard]] Time valid_until(Time sent_at) const {
        return sent_at + length - Clock::duration{length} / 10 - Millis{2};
    }
    [[nodiscard]] Time renew_at(Time sent_at) const { return on_grid(sent_at + Clock::duration{length} / 3); }
    [[nodiscard]] Time retry_at(Time failed_at) const { return on_grid(failed_at) + step(); }

private:
    [[nodiscard]] Clock::duration step() const { return Clock::duration{length} / 30; }
    /// Rounding down makes renewals that are near in time fall into one batch.
    [[nodiscard]] Time on_grid(Time time) const { return time - time.time_since_epoch() % step(); }
};

/// A random time between half of `longest` and all of it.
inline Clock::duration jittered(Clock::duration longest) {
    thread_local std::minstd_rand random{std::random_device{}()};
    return Clock::duration{std::uniform_int_distribution{longest.count() / 2, longest.count()}(random)};
}

/// One run of failures to reach Redis.
class Outage {
public:
    /// Records a failure and says when to try again. The first retry is at once: a connection that broke
    /// while it was idle is the usual cause.
    Time failed(Time now) {
        if (failures_++ == 0) {
            since_ = now;
            return now;
        }
        return now + jittered(std::min(Millis{4} * (1 << std::min(failures_, 6)), Millis{250}));
    }

    [[nodiscard]] int failures() const { return failures_; }
    [[nodiscard]] Time ends_at(Millis limit) const { return after(since_, limit); }

private:
    int failures_ = 0;
    Time since_;
};

}  // namespace seckill::lock::detail
