#pragma once

#include <algorithm>
#include <chrono>

namespace seckill::redis {

using Clock = std::chrono::steady_clock;

/// Spaces attempts that keep failing. The cap bounds how long a server that is back goes unnoticed.
class Backoff {
public:
    static constexpr std::chrono::milliseconds shortest{20};
    static constexpr std::chrono::milliseconds longest{500};

    void failed(Clock::time_point now) {
        pause_ = std::clamp(pause_ * 2, shortest, longest);
        next_attempt_ = now + pause_;
    }
    void succeeded() { *this = {}; }

    [[nodiscard]] bool allows(Clock::time_point now) const { return now >= next_attempt_; }

private:
    std::chrono::milliseconds pause_{0};
    Clock::time_point next_attempt_;
};

}  // namespace seckill::redis
