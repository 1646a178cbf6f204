#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <thread>
#include <vector>

#include "base/reloadable.hpp"
#include "journal/stores.hpp"

namespace seckill::api {

/// Says only who should look again. What they then see comes from the stores.
struct News {
    /// Those whom an event of either feed names.
    std::vector<BuyerId> buyers;
    /// A draw changes all its entries, and has no event for any.
    std::set<SaleId> drawn;
    /// Events may have been missed.
    bool concerns_everybody = false;
};

/// Follows the feeds once for all event loops of a process, and only while one of them has a long poll.
class NewsDesk {
public:
    struct Listener {
        using Hear = std::function<void(const std::shared_ptr<const News>&)>;

        /// Is called on the desk's thread.
        Hear hear;
        std::atomic<std::size_t> polls = 0;
        /// The sales whose draws it waits for.
        Published<std::set<SaleId>> draws;
    };

    /// All of them before `start`.
    Listener& add_listener(Listener::Hear hear) { return listeners_.emplace_back(std::move(hear)); }
    /// The thread must end before the listeners do.
    std::jthread start(const StoreOptions& options);

private:
    struct Cursor {
        std::int64_t orders = 0;
        std::int64_t line = 0;
    };

    void step(Stores& stores);
    void read_feeds(Stores& stores, News& news);
    void read_draws(Stores& stores, News& news);

    std::deque<Listener> listeners_;
    std::optional<Cursor> cursor_;
    Clock::time_point next_look_at_draws_;
};

}  // namespace seckill::api
