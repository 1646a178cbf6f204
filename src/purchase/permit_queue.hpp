#pragma once

#include <deque>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>

#include "base/task.hpp"
#include "base/time.hpp"

namespace seckill::purchase {

/// Purchases that wait for the moment of their permit, behind one timer and on no thread.
class PermitQueue {
public:
    explicit PermitQueue(boost::asio::io_context& loop) : timer_{loop} {}

    /// False if the purchase is turned away. Purchases go on in the order in which they came.
    Task<bool> wait_until(Clock::time_point turn);
    /// Turns away every purchase, waiting or still to come, whose turn is after `last_turn`.
    void close_after(Clock::time_point last_turn);

private:
    struct Waiter {
        Clock::time_point turn;
        Awaited<bool>* permitted;
    };

    void release_due();

    boost::asio::steady_timer timer_;
    std::deque<Waiter> waiters_;
    Clock::time_point last_turn_ = Clock::time_point::max();
};

}  // namespace seckill::purchase
