#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include <seckill/redis/subscriber.hpp>

#include "waker.hpp"

namespace seckill::lock::detail {

/// Wakes the waiters of one client when their locks are released, over one subscriber.
class Listener {
public:
    /// Which releases concern a waiter. By default, all do.
    struct Interest {
        /// A release can let in only one waiter, and any one. It wakes the first, which wakes the next on
        /// leaving.
        bool exclusive = false;
        /// If positive, a message counts the free permits, and wakes only as many waiters as they can serve.
        std::int32_t permits = 0;
    };

    /// Numbers what the listener hears, so that a waiter can tell what came after its last try.
    using EventNumber = std::uint64_t;

private:
    struct Entry {
        std::shared_ptr<Waker> waker;
        Interest interest;
        /// It was woken for permits and has not asked for them yet.
        bool offered = false;
    };
    struct Channel {
        std::list<Entry> waiters;
        bool subscribe_sent = false;
        /// The last event that could matter to a waiter that had not joined yet.
        EventNumber last_event = 0;
    };

public:
    /// A place among those who wait on a channel, from any thread. It is woken on a release, and whenever
    /// one may have been missed: between the event `tried_at` and joining, and in a gap of the subscription.
    class Waiter {
    public:
        Waiter(Listener& listener, const std::string& channel, Interest interest,
               std::shared_ptr<Waker> waker, EventNumber tried_at = 0);
        Waiter(const Waiter&) = delete;
        Waiter& operator=(const Waiter&) = delete;
        ~Waiter();

        /// Call it before each try. Permits that are offered later go to the next waiter if this one leaves.
        void accept_offer();

    private:
        Listener& listener_;
        Channel* channel_;
        std::list<Entry>::iterator place_;
    };

    Listener(const asio::any_io_executor& executor, const redis::Options& options);

    [[nodiscard]] EventNumber last_event() const { return events_; }

    /// On the client's thread.
    void close();

private:
    void subscribe(const std::string& name);
    void subscribed(std::string_view name);
    void received(std::string_view name, std::string_view message);
    void offer(Channel& channel, std::int64_t free_permits);
    /// Drops channels that nobody waits on. Until then, a lock that is contended again costs no SUBSCRIBE.
    void sweep_later();

    const asio::any_io_executor executor_;
    redis::Subscriber subscriber_;
    asio::steady_timer sweeper_;
    bool sweeping_ = false;

    std::mutex mutex_;
    std::map<std::string, Channel, std::less<>> channels_;
    std::atomic<EventNumber> events_ = 0;
    bool closed_ = false;
};

}  // namespace seckill::lock::detail
