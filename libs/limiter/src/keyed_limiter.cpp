#include <seckill/limiter/keyed_limiter.hpp>

#include <algorithm>
#include <random>

namespace seckill::limiter {
namespace {

std::uint64_t random_odd_number() {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>{}(device) | 1U;
}

}  // namespace

KeyedLimiter::KeyedLimiter(double permits_per_second, std::size_t capacity)
    : interval_{interval_of(permits_per_second)},
      multiplier_{random_odd_number()},
      groups_(std::max<std::size_t>(1, capacity / std::tuple_size_v<Group>)) {}

bool KeyedLimiter::try_acquire(std::uint64_t key, Clock::time_point now) {
    const auto burst = std::max<Clock::duration>(std::chrono::seconds{1}, interval_);
    auto& spent_until = slot_for(key).spent_until;
    auto seen = spent_until.load(std::memory_order_relaxed);
    while (true) {
        const auto next = std::max(seen, now - burst) + interval_;
        if (next > now) return false;
        if (spent_until.compare_exchange_weak(seen, next, std::memory_order_relaxed)) return true;
    }
}

KeyedLimiter::Slot& KeyedLimiter::slot_for(std::uint64_t key) {
    auto& group = groups_[((key * multiplier_) >> 32U) % groups_.size()];
    for (auto& slot : group) {
        if (slot.key == key) return slot;
    }
    auto& slot =
        *std::ranges::min_element(group, {}, [](const Slot& each) { return each.spent_until.load(); });
    slot.spent_until = Clock::time_point::min();
    slot.key = key;
    return slot;
}

}  // namespace seckill::limiter
