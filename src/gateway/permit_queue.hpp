#pragma once

#include <deque>
#include <functional>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "gateway/purchase.hpp"

namespace seckill::gateway {

/// Purchases that wait for the moment of their permit, behind one timer and on no thread.
class PermitQueue {
public:
    struct Handlers {
        std::function<void(Purchase&)> due;
        std::function<void(Purchase&)> turned_away;
    };

    PermitQueue(boost::asio::io_context& loop, Handlers handlers)
        : handlers_{std::move(handlers)}, timer_{loop} {}

    /// The limiter gives out turns in order.
    void add(Clock::time_point turn, Purchase purchase);
    /// Turns away every purchase, waiting or still to come, whose turn is after `last_turn`.
    void close_after(Clock::time_point last_turn);

private:
    struct Waiter {
        Clock::time_point turn;
        Purchase purchase;
    };

    void release_due();

    Handlers handlers_;
    boost::asio::steady_timer timer_;
    std::deque<Waiter> waiters_;
    Clock::time_point last_turn_ = Clock::time_point::max();
};

}  // namespace seckill::gateway
