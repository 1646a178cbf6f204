#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include <seckill/limiter/keyed_limiter.hpp>
#include <seckill/limiter/token_bucket.hpp>

#include "base/time.hpp"
#include "model/ids.hpp"

namespace seckill::purchase {

/// The rate limits of one process, shared by its event loops without a lock.
class Limits {
public:
    /// Purchases a second; 0 for no limit.
    struct Rates {
        double process = 0;
        double buyer = 0;
        double address = 0;
        std::chrono::milliseconds wait{1000};
    };

    explicit Limits(const Rates& rates) : wait_{rates.wait} {
        if (rates.process > 0) process_.emplace(rates.process, Clock::now());
        if (rates.buyer > 0) buyers_.emplace(rates.buyer);
        if (rates.address > 0) addresses_.emplace(rates.address);
    }

    [[nodiscard]] bool admits_address(std::uint64_t address, Clock::time_point now) {
        return !addresses_ || addresses_->try_acquire(address, now);
    }

    [[nodiscard]] bool counts_buyers() const { return buyers_ || process_; }

    /// When the buyer's purchase may go on; nothing if it is refused.
    [[nodiscard]] std::optional<Clock::time_point> turn_of(BuyerId buyer, Clock::time_point now) {
        if (buyers_ && !buyers_->try_acquire(static_cast<std::uint64_t>(buyer), now)) return std::nullopt;
        return process_ ? process_->reserve(now, wait_) : now;
    }

private:
    std::chrono::milliseconds wait_;
    std::optional<limiter::TokenBucket> process_;
    std::optional<limiter::KeyedLimiter> buyers_;
    std::optional<limiter::KeyedLimiter> addresses_;
};

}  // namespace seckill::purchase
