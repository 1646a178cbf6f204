#pragma once

#include <set>
#include <unordered_map>
#include <variant>
#include <vector>

#include <seckill/redis/client.hpp>

#include "base/batcher.hpp"
#include "store/redis/active_sales.hpp"

namespace seckill::purchase {

/// Keeps the sales in which one event loop has winners on the list of active sales. Only the first winners
/// after a quiet time wait for that; from then on the announcement is renewed before it runs out.
class Announcer {
public:
    Announcer(boost::asio::io_context& loop, redis::Client& redis);

    /// Notes that something happens in a sale. If it returns false, the list may not have the sale yet, and
    /// the caller must go on with `announce` or `announced`.
    [[nodiscard]] bool keep_active(KeyTag sale, Clock::time_point now);

    /// Sends the announcements that are due. Call it twice a second.
    void announce();
    /// Does the same and waits for it. A failure ends the wait too, because no winner may depend on the list.
    Awaited<bool> announced() { return batcher_.submit({}); }

private:
    Task<std::vector<bool>> send(std::span<const std::monostate> waiters);

    redis::Client& redis_;
    std::unordered_map<SaleId, Clock::time_point> active_until_;
    std::set<KeyTag> due_;
    bool failing_ = false;
    Batcher<std::monostate, bool> batcher_;
};

}  // namespace seckill::purchase
