#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include <seckill/redis/client.hpp>

#include "base/task.hpp"
#include "store/redis/active_sales.hpp"

namespace seckill::purchase {

/// Keeps the sales in which one event loop has winners on the list of active sales. Only the first winners
/// after a quiet time wait for that; from then on the announcement is renewed before it runs out.
class Announcer {
public:
    explicit Announcer(redis::Client& redis) : redis_{redis} {}

    /// Says that something happens in a sale. False if the list may not have it yet: then call `send` or
    /// `sent`.
    [[nodiscard]] bool keep_active(Place sale, Clock::time_point now);

    /// Sends what is wanted. Call it twice a second.
    void send();
    /// Waits until that is done. A failure ends the wait too, because no winner may depend on the list.
    Task<bool> sent();

private:
    void finish(const std::vector<Place>& sales, Clock::time_point sent_at, bool announced);

    redis::Client& redis_;
    std::unordered_map<SaleId, Clock::time_point> active_until_;
    std::set<Place> wanted_;
    std::vector<Awaited<bool>*> waiting_;
    std::vector<Awaited<bool>*> in_flight_;
    bool sending_ = false;
    bool failing_ = false;
};

}  // namespace seckill::purchase
