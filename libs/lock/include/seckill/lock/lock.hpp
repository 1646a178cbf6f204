#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <utility>

#include <seckill/lock/hold.hpp>
#include <seckill/lock/status.hpp>

namespace seckill::lock {

namespace detail {
class LockCore;

/// Rounds up, and takes a wait too long to count in milliseconds as `forever`.
template <typename Rep, typename Period>
std::chrono::milliseconds to_wait(std::chrono::duration<Rep, Period> wait) {
    if (wait <= wait.zero()) return {};
    if (std::chrono::duration<double>{wait}.count() > 1e9) return forever;
    return std::chrono::ceil<std::chrono::milliseconds>(wait);
}

template <typename Clock, typename Duration>
std::chrono::milliseconds to_wait(std::chrono::time_point<Clock, Duration> deadline) {
    using Seconds = std::chrono::duration<double>;
    return to_wait(Seconds{deadline.time_since_epoch()} - Seconds{Clock::now().time_since_epoch()});
}
}  // namespace detail

/// What every kind of lock can do. It only names a lock: it is cheap to copy, any thread may use it, and
/// two of one kind, client and name are the same lock.
class Lock {
public:
    /// Refusals and faults are the hold's `status`; they are not thrown.
    Hold acquire(const Terms& terms = {}) const;

    /// The standard's TimedLockable, owned by the calling thread and reentrant. A timeout is `false`;
    /// every other failure throws `Error`. A thread that ends releases what it still holds.
    void lock() const { static_cast<void>(lock_within(forever)); }
    [[nodiscard]] bool try_lock() const { return lock_within({}); }
    template <typename Rep, typename Period>
    [[nodiscard]] bool try_lock_for(std::chrono::duration<Rep, Period> wait) const {
        return lock_within(detail::to_wait(wait));
    }
    template <typename Clock, typename Duration>
    [[nodiscard]] bool try_lock_until(std::chrono::time_point<Clock, Duration> deadline) const {
        return lock_within(detail::to_wait(deadline));
    }
    /// See `Hold::release`.
    Status unlock() const noexcept;

    /// As `Hold` has them, for the calling thread's latest `lock`.
    [[nodiscard]] bool held() const noexcept;
    [[nodiscard]] std::stop_token lost() const noexcept;
    [[nodiscard]] std::int64_t fence() const noexcept;

protected:
    explicit Lock(std::shared_ptr<const detail::LockCore> core) : core_{std::move(core)} {}

private:
    friend detail::Access;
    [[nodiscard]] bool lock_within(std::chrono::milliseconds wait) const;

    std::shared_ptr<const detail::LockCore> core_;
};

}  // namespace seckill::lock
