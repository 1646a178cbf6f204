#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <seckill/limiter/token_bucket.hpp>

namespace seckill::limiter {

/// One rate for each of any number of keys, in fixed memory and without a lock. A key may spend one
/// second's permits at once, and at least one. When the table is full, the least indebted key is
/// forgotten, so an error always falls on the side of letting a caller in.
class KeyedLimiter {
public:
    explicit KeyedLimiter(double permits_per_second, std::size_t capacity = 262'144);

    [[nodiscard]] bool try_acquire(std::uint64_t key, Clock::time_point now);

private:
    struct Slot {
        std::atomic<std::uint64_t> key{0};
        std::atomic<Clock::time_point> spent_until{Clock::time_point::min()};
    };
    using Group = std::array<Slot, 4>;

    Slot& slot_for(std::uint64_t key);

    Clock::duration interval_;
    std::uint64_t multiplier_;  ///< Random, so that nobody can choose keys that push another out.
    std::vector<Group> groups_;
};

}  // namespace seckill::limiter
