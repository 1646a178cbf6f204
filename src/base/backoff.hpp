#pragma once

#include <algorithm>
#include <chrono>

#include "base/time.hpp"

namespace seckill {

/// Spaces out attempts to connect. Its cap is low, because a sale cannot wait for a long one to run out.
class Backoff {
public:
    [[nodiscard]] bool allows(Clock::time_point now) const { return now >= next_attempt_; }

    void failed(Clock::time_point now) {
        next_attempt_ = now + delay_;
        delay_ = std::min(2 * delay_, longest);
    }

    void succeeded() { *this = {}; }

private:
    static constexpr std::chrono::milliseconds longest{500};

    std::chrono::milliseconds delay_{25};
    Clock::time_point next_attempt_;
};

}  // namespace seckill
