#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include <seckill/limiter/keyed_limiter.hpp>
#include <seckill/limiter/token_bucket.hpp>

#include "base/time.hpp"
#include "model/ids.hpp"

namespace seckill::purchase {

/// The rate limits of one process. All its event loops use them, without a lock.
class Limits {
public:
    /// Purchases a second; 0 for no limit.
    struct Rates {
        double process = 0;
        double buyer = 0;
        double address = 0;
        std::chrono::milliseconds wait{1000};
    };

    explicit Limits(const Rates& rates) { change(rates); }

    /// Only while no loop uses them. A limiter whose rate stays remembers what was spent.
    void change(const Rates& rates) {
        if (rates.process != rates_.process) restart(process_, rates.process, Clock::now());
        if (rates.buyer != rates_.buyer) restart(buyers_, rates.buyer);
        if (rates.address != rates_.address) restart(addresses_, rates.address);
        rates_ = rates;
    }

    [[nodiscard]] bool admits_address(std::uint64_t address, Clock::time_point now) {
        return !addresses_ || addresses_->try_acquire(address, now);
    }

    [[nodiscard]] bool counts_buyers() const { return buyers_ || process_; }

    /// When the buyer's purchase may go on; nothing if it is refused.
    [[nodiscard]] std::optional<Clock::time_point> turn_of(BuyerId buyer, Clock::time_point now) {
        if (buyers_ && !buyers_->try_acquire(static_cast<std::uint64_t>(buyer), now)) return std::nullopt;
        return process_ ? process_->reserve(now, rates_.wait) : now;
    }

private:
    static void restart(auto& limiter, double rate, const auto&... more) {
        limiter.reset();
        if (rate > 0) limiter.emplace(rate, more...);
    }

    Rates rates_;
    std::optional<limiter::TokenBucket> process_;
    std::optional<limiter::KeyedLimiter> buyers_;
    std::optional<limiter::KeyedLimiter> addresses_;
};

}  // namespace seckill::purchase
