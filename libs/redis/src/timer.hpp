#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <utility>

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/steady_timer.hpp>

namespace seckill::redis {

/// Calls one function after a delay. Unlike Asio's timer, never after it was stopped or destroyed.
class Timer {
public:
    Timer(const boost::asio::any_io_executor& executor, std::function<void()> on_expiry)
        : timer_{executor}, on_expiry_{std::move(on_expiry)} {}
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;

    /// Does nothing if it is running.
    void start(std::chrono::steady_clock::duration delay) {
        if (run_) return;
        run_ = std::make_shared<Run>();
        timer_.expires_after(delay);
        timer_.async_wait([this, run = std::weak_ptr{run_}](const boost::system::error_code&) {
            if (run.expired()) return;
            run_.reset();
            on_expiry_();
        });
    }

    void stop() {
        run_.reset();
        timer_.cancel();
    }

    [[nodiscard]] bool running() const { return run_ != nullptr; }

private:
    struct Run {};

    boost::asio::steady_timer timer_;
    std::function<void()> on_expiry_;
    std::shared_ptr<Run> run_;
};

}  // namespace seckill::redis
