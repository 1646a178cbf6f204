#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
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

/// Redisson's `RPermitExpirableSemaphore`: a pool of `size` permits, each held under a lease, so that a
/// process that dies gives its permits back. As a `Lock` it is one permit, and each acquisition takes
/// another. The first acquisition creates the pool, and it is deleted with its last lease. If a pool of
/// another size has the name, calls end as `Status::invalid_argument`.
class LeasedSemaphore : public Lock {
public:
    /// Without a fixed `lease`, the client's watchdog keeps the permits.
    LeasedSemaphore(Client& client, std::string_view name, std::int32_t size,
                    std::optional<std::chrono::milliseconds> lease = {});

    /// Up to 1,000 permits that are granted, renewed and lost together.
    [[nodiscard]] Lock permits(std::int32_t count) const;
    /// These two throw `Error` for a fault.
    [[nodiscard]] std::int64_t available() const;
    /// Keeps the pool in Redis while nobody uses it, which Java needs: Redisson never creates it on demand.
    void make_permanent() const;
};

}  // namespace seckill::lock
