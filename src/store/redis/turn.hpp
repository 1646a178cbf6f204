#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "store/redis/connection.hpp"

namespace seckill {

/// The turn to do something that one process at a time should do. A turn that is not renewed runs out, so a
/// process that is dead or stuck is replaced.
class Turn {
public:
    Turn(Redis& redis, std::string_view key, std::chrono::milliseconds length);
    Turn(const Turn&) = delete;
    /// Gives the turn up.
    ~Turn();

    /// Takes or renews it, and asks Redis only as often as that needs. False while it is another's. Throws if
    /// Redis does not answer.
    bool take();

private:
    bool ask(std::chrono::milliseconds length);

    Redis& redis_;
    std::string key_;
    std::chrono::milliseconds length_;
    std::string taker_;
    Clock::time_point asked_;
    bool mine_ = false;
};

}  // namespace seckill
