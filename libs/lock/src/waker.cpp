#include "waker.hpp"

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

namespace seckill::lock::detail {

void Waker::wake() {
    {
        const std::lock_guard guard{mutex_};
        woken_ = true;
        // Under the mutex, because the waiter's executor is known to exist only while `timer_` is set.
        if (timer_) asio::post(timer_->get_executor(), [timer = timer_] { timer->cancel(); });
    }
    woken_changed_.notify_one();
}

asio::awaitable<void> Waker::wait(Mode mode, Time until) {
    if (mode == Mode::blocking) {
        std::unique_lock guard{mutex_};
        woken_changed_.wait_until(guard, until, [this] { return woken_; });
        woken_ = false;
        co_return;
    }

    // A destructor, so that it also runs when the executor is destroyed in the middle of the wait.
    struct Reset {
        Waker& waker;
        ~Reset() {
            const std::lock_guard guard{waker.mutex_};
            waker.timer_.reset();
            waker.woken_ = false;
        }
    };
    const auto timer = std::make_shared<asio::steady_timer>(co_await asio::this_coro::executor, until);
    const Reset reset{*this};
    {
        const std::lock_guard guard{mutex_};
        if (woken_) co_return;
        timer_ = timer;
    }
    co_await timer->async_wait(asio::as_tuple(asio::use_awaitable));
}

}  // namespace seckill::lock::detail
