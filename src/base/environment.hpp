#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

#include "base/time.hpp"

namespace seckill {

/// The clocks, sleeping and randomness. Code that works on the stores takes them from here and from nowhere
/// else, so that the simulation can run it in virtual time and replay a seed.
class Environment {
public:
    Environment() = default;
    Environment(const Environment&) = delete;
    virtual ~Environment() = default;

    [[nodiscard]] virtual Instant now() const = 0;
    /// For lengths of time. Unlike `now`, it is never set back.
    [[nodiscard]] virtual Clock::time_point steady_now() const = 0;
    virtual void sleep(std::chrono::milliseconds length) = 0;
    /// Unguessable hex digits, two for each byte.
    virtual std::string random_hex(std::size_t bytes) = 0;

    /// Above 0.
    std::int64_t random_number();
};

/// The real clocks and OpenSSL's randomness.
Environment& this_machine();

}  // namespace seckill
