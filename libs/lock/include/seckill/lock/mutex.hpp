#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <seckill/lock/client.hpp>
#include <seckill/lock/lock.hpp>

// Constructors do not contact Redis. They throw `Error` for a bad name, lease or list.
namespace seckill::lock {

struct MutexOptions {
    /// A fixed lease, which is never renewed. None: the client's watchdog keeps the lock.
    std::optional<std::chrono::milliseconds> lease{};
    /// Draws a fencing token with each grant, from a counter that stays in Redis for good.
    bool fenced = true;
};

/// Redisson's `RLock` and `RFencedLock`.
class Mutex : public Lock {
public:
    Mutex(Client& client, std::string_view name, const MutexOptions& options = {});
};

struct FairMutexOptions {
    /// A fixed lease, which is never renewed. None: the client's watchdog keeps the lock.
    std::optional<std::chrono::milliseconds> lease{};
    /// How long a waiter that has died keeps its place. A living one renews it after every third of this.
    std::chrono::milliseconds waiter_lease{5'000};
    /// As for `Mutex`.
    bool fenced = true;
};

/// Redisson's fair lock: a mutex that is granted in order of arrival. A single try never passes a waiter.
class FairMutex : public Lock {
public:
    FairMutex(Client& client, std::string_view name, const FairMutexOptions& options = {});
};

/// `SET NX` with a fixed lease on the key `prefix` + `name`: hmdp's `SimpleRedisLock`.
class SimpleLock : public Lock {
public:
    SimpleLock(Client& client, std::string_view name, std::chrono::milliseconds lease,
               std::string_view prefix = "lock:");
};

/// Redisson's `RReadWriteLock`. As a `Lock` it is the write side. A writer may also read; a reader that
/// asks to write gets `Status::would_deadlock`.
class SharedMutex : public Lock {
public:
    SharedMutex(Client& client, std::string_view name, std::optional<std::chrono::milliseconds> lease = {});

    [[nodiscard]] const Lock& reader() const noexcept { return reader_; }
    [[nodiscard]] const Lock& writer() const noexcept { return *this; }

    void lock_shared() const { reader_.lock(); }
    [[nodiscard]] bool try_lock_shared() const { return reader_.try_lock(); }
    template <typename Rep, typename Period>
    [[nodiscard]] bool try_lock_shared_for(std::chrono::duration<Rep, Period> wait) const {
        return reader_.try_lock_for(wait);
    }
    template <typename Clock, typename Duration>
    [[nodiscard]] bool try_lock_shared_until(std::chrono::time_point<Clock, Duration> deadline) const {
        return reader_.try_lock_until(deadline);
    }
    Status unlock_shared() const noexcept { return reader_.unlock(); }

private:
    Lock reader_;
};

/// All of several locks, of any kinds and clients, or none. It holds nothing while it waits, so their order
/// cannot cause a deadlock. It is lost when any of them is.
class MultiLock : public Lock {
public:
    explicit MultiLock(const std::vector<Lock>& locks);
};

/// The mutex `name` on a majority of independent Redis servers, one client each. It is lost when the
/// majority is. It has no fencing token.
class QuorumLock : public Lock {
public:
    QuorumLock(const std::vector<std::reference_wrapper<Client>>& clients, std::string_view name,
               std::optional<std::chrono::milliseconds> lease = {});
};

}  // namespace seckill::lock
