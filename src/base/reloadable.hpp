#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

// Values that one thread replaces while others read them. Copies of either class share one value.
namespace seckill {

/// A number, read without a lock.
template <typename T>
class Tunable {
public:
    Tunable(T value) : value_{std::make_shared<std::atomic<T>>(value)} {}

    operator T() const { return value_->load(std::memory_order_relaxed); }
    void set(T value) { value_->store(value, std::memory_order_relaxed); }

private:
    std::shared_ptr<std::atomic<T>> value_;
};

/// Anything else. A reader keeps the edition that it got for as long as it likes.
template <typename T>
class Published {
public:
    [[nodiscard]] std::shared_ptr<const T> get() const {
        const std::scoped_lock lock{slot_->mutex};
        return slot_->edition;
    }

    void set(T value) {
        auto edition = std::make_shared<const T>(std::move(value));
        const std::scoped_lock lock{slot_->mutex};
        slot_->edition.swap(edition);
        ++slot_->changes;
    }

    /// One thread's view, which takes the lock only after a change.
    class Follower {
    public:
        explicit Follower(Published source) : source_{std::move(source)} {}

        /// The reference lasts until the next call.
        const T& latest() {
            if (const auto changes = source_.slot_->changes.load(); std::exchange(seen_, changes) != changes)
                edition_ = source_.get();
            return *edition_;
        }

    private:
        Published source_;
        std::int64_t seen_ = -1;
        std::shared_ptr<const T> edition_;
    };

private:
    struct Slot {
        std::mutex mutex;
        std::atomic<std::int64_t> changes = 0;
        std::shared_ptr<const T> edition = std::make_shared<const T>();
    };

    std::shared_ptr<Slot> slot_ = std::make_shared<Slot>();
};

}  // namespace seckill
