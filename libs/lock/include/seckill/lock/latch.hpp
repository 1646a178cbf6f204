#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string_view>

#include <seckill/lock/client.hpp>
#include <seckill/lock/hold.hpp>

namespace seckill::lock {

namespace detail {
class LatchKind;
}  // namespace detail

/// Redisson's `RCountDownLatch`: waiters pass once it has been counted down to zero. A latch that is not set
/// is open, but one that went without reaching zero is `Status::lost` until it is set again. It is cheap to
/// copy and any thread may use it. Faults throw `Error`, except from `count_down`.
class Latch {
public:
    /// A latch that this library set is deleted, and so is lost, when it has gone unused for `idle_limit`.
    Latch(Client& client, std::string_view name, std::chrono::milliseconds idle_limit = std::chrono::days{7});

    /// Closes an open latch with a count of 1 or more, and tells whether it did so.
    bool try_set_count(std::int32_t count) const;
    /// Throws `Error` for a latch that is lost.
    [[nodiscard]] std::int64_t count() const;

    /// Counts down by one, once. Returns `ok`, `not_held` if the latch was open already, `lost`, or a fault.
    /// After `unavailable` or `refused` the client goes on trying: do not call it again.
    Status count_down() const noexcept;

    /// Returns `ok` when the latch is open, or else `lost`, `timed_out` or `cancelled`.
    [[nodiscard]] Status wait(const Terms& terms = {}) const;

private:
    friend detail::Access;
    std::shared_ptr<const detail::LatchKind> core_;
};

}  // namespace seckill::lock
