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

    /// For one thread that reads very often. Until the value changes, it writes nothing that threads share.
    class Reader {
    public:
        explicit Reader(Published published) : published_{std::move(published)} {}

        /// The reference is good until the next call.
        [[nodiscard]] const T& get() {
            const auto changes = published_.slot_->changes.load();
            if (std::exchange(changes_, changes) != changes) edition_ = published_.get();
            return *edition_;
        }

    private:
        Published published_;
        std::int64_t changes_ = -1;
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
