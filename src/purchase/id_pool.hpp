#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include <seckill/redis/reply.hpp>
#include <seckill/redis/request.hpp>

#include "model/ids.hpp"

namespace seckill::purchase {

/// The name of hmdp's daily counter: `inc:order:2027:04:13`, or in some forks `icr:order:20270413`.
struct IdCounter {
    std::string prefix = "inc:order";
    std::string date_separator = ":";
};

/// Serials reserved from the counter, and the second of Redis's clock that makes order ids of them.
///
/// An id can repeat only if the counter restarts within a second that was already used. So after anything
/// that may have set it back (a new connection, a new guard key), the pool drops its serials and lets that
/// second pass. Otherwise unused serials are kept and given a later second, so losers burn none.
class IdPool {
public:
    enum class Update : std::uint8_t {
        ready,
        too_early,    ///< Ask again shortly.
        unavailable,  ///< Redis failed, or today's serials are used up.
    };

    IdPool(IdCounter counter, std::chrono::sys_seconds now) : counter_{std::move(counter)}, second_{now} {}

    /// Asks for the time, and for `count` more serials.
    [[nodiscard]] redis::Request request(std::size_t count) const;
    Update update(const redis::Reply& reply, std::size_t count);

    [[nodiscard]] std::size_t size() const { return serials_.size(); }
    /// Up to `count` ids.
    std::vector<OrderId> take(std::size_t count);
    /// Ids that were certainly not used, before the next update.
    void give_back(std::span<const OrderId> ids);

private:
    IdCounter counter_;
    std::chrono::sys_seconds second_;
    std::chrono::sys_seconds first_usable_;
    redis::Origin origin_ = redis::Origin::none;
    std::int64_t guard_born_ = 0;
    std::deque<std::uint32_t> serials_;
};

}  // namespace seckill::purchase
