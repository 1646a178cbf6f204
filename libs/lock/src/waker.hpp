#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "timing.hpp"

namespace seckill::lock::detail {

namespace asio = boost::asio;

/// Every operation is one coroutine that serves both APIs. In `blocking` mode it never suspends: it runs on
/// the caller's thread and blocks it, so the uncontended path has no hand-off between threads. In `async`
/// mode it suspends, and must run on a strand.
enum class Mode : std::uint8_t { blocking, async };

/// Runs an operation that was made in `Mode::blocking`.
template <typename T>
T run_blocking(asio::awaitable<T> operation) {
    asio::io_context context{BOOST_ASIO_CONCURRENCY_HINT_UNSAFE};
    std::optional<T> result;
    asio::co_spawn(context, std::move(operation), [&](const std::exception_ptr& failure, T value) {
        if (failure) std::rethrow_exception(failure);
        result = std::move(value);
    });
    context.run();
    return std::move(*result);
}

/// Runs an operation on a strand of the caller's executor, where Asio's cancellation cannot cut it short.
template <typename T>
asio::awaitable<T> uncancellable(asio::awaitable<T> operation) {
    const asio::any_io_executor strand = asio::make_strand(co_await asio::this_coro::executor);
    co_return co_await asio::co_spawn(
        strand, std::move(operation),
        asio::bind_cancellation_slot(asio::cancellation_slot{}, asio::use_awaitable));
}

/// Wakes one operation from any thread. If `wake` comes before `wait`, that wait ends at once.
class Waker {
public:
    void wake();
    void operator()() { wake(); }
    asio::awaitable<void> wait(Mode mode, Time until);

private:
    std::mutex mutex_;
    std::condition_variable woken_changed_;
    bool woken_ = false;
    std::shared_ptr<asio::steady_timer> timer_;
};

/// Wakes a waker when a stop is requested, for as long as it lives.
using WakeOnStop = std::stop_callback<std::reference_wrapper<Waker>>;

/// Carries one value from any thread to an operation.
template <typename T>
class Mailbox {
public:
    void put(T value) {
        value_ = std::move(value);
        waker_.wake();
    }

    asio::awaitable<T> take(Mode mode) {
        co_await waker_.wait(mode, never);
        co_return std::move(value_);
    }

private:
    Waker waker_;
    T value_{};
};

}  // namespace seckill::lock::detail
