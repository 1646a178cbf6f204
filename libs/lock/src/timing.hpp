#pragma once

#include <algorithm>
#include <chrono>
#include <random>

#include <seckill/lock/status.hpp>

namespace seckill::lock::detail {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Millis = std::chrono::milliseconds;

inline constexpr Time never = Time::max();

inline Millis checked_lease(Millis lease, const std::string& what = "a lease") {
    if (lease >= Millis{10} && lease <= std::chrono::days{30}) return lease;
    throw Error{Status::invalid_lease, what + " must be positive, from 10 ms to 30 days, not " +
                                           std::to_string(lease.count()) + " ms"};
}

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
    [[nodiscard]] Time renew_at(Time sent_at) const { return rounded(sent_at + Clock::duration{length} / 3); }
    [[nodiscard]] Time retry_at(Time failed_at) const { return rounded(failed_at) + step(); }

private:
    [[nodiscard]] Clock::duration step() const { return Clock::duration{length} / 30; }
    /// Rounding down makes renewals that are near in time fall into one batch.
    [[nodiscard]] Time rounded(Time time) const { return time - time.time_since_epoch() % step(); }
};

/// A random time between half of `longest` and all of it.
inline Clock::duration jittered(Clock::duration longest) {
    thread_local std::minstd_rand random{std::random_device{}()};
    return Clock::duration{std::uniform_int_distribution{longest.count() / 2, longest.count()}(random)};
}

/// Counts the failures in a row to reach Redis, and spaces the retries.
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
