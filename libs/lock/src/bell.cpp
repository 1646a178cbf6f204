#include "bell.hpp"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace seckill::lock::detail {

void Bell::ring() {
    {
        const std::lock_guard guard{mutex_};
        rung_ = true;
        // Under the mutex, because the waiter's executor is known to exist only while `timer_` is set.
        if (timer_) asio::post(timer_->get_executor(), [timer = timer_] { timer->cancel(); });
    }
    rung_changed_.notify_one();
}

asio::awaitable<void> Bell::wait(Mode mode, Time until) {
    if (mode == Mode::blocking) {
        std::unique_lock guard{mutex_};
        rung_changed_.wait_until(guard, until, [this] { return rung_; });
        rung_ = false;
        co_return;
    }

    // A destructor, so that it also runs when the executor is destroyed in the middle of the wait.
    struct Reset {
        Bell& bell;
        ~Reset() {
            const std::lock_guard guard{bell.mutex_};
            bell.timer_.reset();
            bell.rung_ = false;
        }
    };
    const auto timer = std::make_shared<asio::steady_timer>(co_await asio::this_coro::executor, until);
    const Reset reset{*this};
    {
        const std::lock_guard guard{mutex_};
        if (rung_) co_return;
        timer_ = timer;
    }
    co_await timer->async_wait(asio::as_tuple(asio::use_awaitable));
}

}  // namespace seckill::lock::detail
