#pragma once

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
    struct Channel {
        std::list<std::shared_ptr<Waker>> wakers;
        bool exclusive = false;
        bool subscribe_sent = false;
        bool subscribed = false;
    };

public:
    /// A place among those who wait on a channel, from any thread. It is woken on a release, and whenever
    /// one may have been missed: on joining, and after every gap in the subscription.
    class Waiter {
    public:
        /// On an `exclusive` channel a release wakes only the first waiter, which wakes the next on leaving.
        Waiter(Listener& listener, const std::string& channel, bool exclusive, std::shared_ptr<Waker> waker);
        Waiter(const Waiter&) = delete;
        Waiter& operator=(const Waiter&) = delete;
        ~Waiter();

    private:
        Listener& listener_;
        Channel* channel_;
        std::list<std::shared_ptr<Waker>>::iterator place_;
    };

    Listener(const asio::any_io_executor& executor, const redis::Options& options);

    /// On the client's thread.
    void close();

private:
    void subscribe(const std::string& name);
    void wake_waiters(std::string_view name, bool everyone);
    /// Drops channels that nobody waits on. Until then, a lock that is contended again costs no SUBSCRIBE.
    void sweep_later();

    const asio::any_io_executor executor_;
    redis::Subscriber subscriber_;
    asio::steady_timer sweeper_;
    bool sweeping_ = false;

    std::mutex mutex_;
    std::map<std::string, Channel, std::less<>> channels_;
    bool closed_ = false;
};

}  // namespace seckill::lock::detail
