#pragma once

#include <algorithm>
#include <chrono>

namespace seckill::redis {

/// Measures how long a peer has said nothing, in ticks rather than by the clock. A tick counts the same
/// however late it comes, so time in which this process did not run is not held against the peer.
class SilenceMeter {
public:
    using Duration = std::chrono::milliseconds;

    static Duration tick_for(Duration limit) { return std::clamp(limit / 8, Duration{1}, Duration{250}); }

    void heard_peer() { heard_ = true; }

    /// The silence so far. A tick in which the peer was heard does not count, so this is never too long.
    Duration tick(Duration length) {
        length_ = heard_ ? Duration{0} : length_ + length;
        heard_ = false;
        return length_;
    }

private:
    Duration length_{0};
    bool heard_ = false;
};

}  // namespace seckill::redis
