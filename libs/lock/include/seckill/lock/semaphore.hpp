#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include <seckill/lock/client.hpp>
#include <seckill/lock/lock.hpp>

namespace seckill::lock {

/// Redisson's `RSemaphore`: a count of free permits. They have no owner and no lease, so anyone may release,
/// and a process that dies keeps what it took. Faults throw `Error`, except from `release`.
class Semaphore {
public:
    Semaphore(Client& client, std::string_view name);

    /// Sets the count if the semaphore does not exist yet, and tells whether it did so.
    bool try_set_permits(std::int32_t count) const;
    [[nodiscard]] std::int64_t available() const;

    /// `count` permits as a lock, for guards, cancellation and coroutines. Each acquisition takes more.
    [[nodiscard]] Lock permits(std::int32_t count = 1) const;

    void acquire(std::int32_t count = 1) const { static_cast<void>(acquire_within(forever, count)); }
    [[nodiscard]] bool try_acquire(std::int32_t count = 1) const { return acquire_within({}, count); }
    template <typename Rep, typename Period>
    [[nodiscard]] bool try_acquire_for(std::chrono::duration<Rep, Period> wait,
                                       std::int32_t count = 1) const {
        return acquire_within(detail::to_wait(wait), count);
    }
    template <typename Clock, typename Duration>
    [[nodiscard]] bool try_acquire_until(std::chrono::time_point<Clock, Duration> deadline,
                                         std::int32_t count = 1) const {
        return acquire_within(detail::to_wait(deadline), count);
    }
    /// Adds permits, once. After `unavailable` or `refused` the client goes on trying: do not call it again.
    Status release(std::int32_t count = 1) const noexcept;
    /// A hold on permits that were taken elsewhere. Releasing it, with `async_release` say, adds them.
    Hold adopt(std::int32_t count = 1) const;

private:
    [[nodiscard]] bool acquire_within(std::chrono::milliseconds wait, std::int32_t count) const;

    std::shared_ptr<detail::ClientCore> client_;
    std::string name_;
};

}  // namespace seckill::lock
