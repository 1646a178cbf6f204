#pragma once

#include <chrono>
#include <thread>

namespace seckill::support {

/// Long enough for a heavily loaded machine; only a failing test waits it out.
inline constexpr std::chrono::milliseconds patience{30'000};

/// Whether `condition` comes true in time.
template <typename Condition>
[[nodiscard]] bool eventually(Condition condition, std::chrono::milliseconds limit = patience) {
    const auto deadline = std::chrono::steady_clock::now() + limit;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
    return true;
}

}  // namespace seckill::support
