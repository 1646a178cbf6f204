#pragma once

#include <optional>
#include <stop_token>
#include <type_traits>
#include <utility>

#include <boost/asio/awaitable.hpp>

#include <seckill/lock/hold.hpp>
#include <seckill/lock/latch.hpp>
#include <seckill/lock/lock.hpp>

// The coroutine API. It works from any executor and never blocks its thread.
namespace seckill::lock {

/// As `Lock::acquire`. Asio's terminal cancellation has the effect of `terms.cancel`.
boost::asio::awaitable<Hold> async_acquire(const Lock& lock, Terms terms = {});

/// As `Hold::release`. Cancellation does not stop the release.
boost::asio::awaitable<Status> async_release(Hold hold);

/// As the members of `Latch`. Asio's terminal cancellation ends only the wait.
boost::asio::awaitable<bool> async_try_set_count(const Latch& latch, std::int32_t count);
boost::asio::awaitable<Status> async_count_down(Latch latch);
boost::asio::awaitable<Status> async_wait(Latch latch, Terms terms = {});

namespace detail {
boost::asio::awaitable<void> run_until_lost(std::stop_token lost, boost::asio::awaitable<void> work);

template <typename T>
boost::asio::awaitable<void> store_result(boost::asio::awaitable<T> work, std::optional<T>& result) {
    result.emplace(co_await std::move(work));
}
}  // namespace detail

/// Runs `work`. If the lock is lost first, it cancels the work, waits for it to end, and throws `Error` with
/// `Status::lost`. As for any cancellation in Asio, the executor must be a strand or have one thread.
template <typename T>
boost::asio::awaitable<T> while_held(const Hold& hold, boost::asio::awaitable<T> work) {
    if (hold.status() != Status::ok) throw Error{Status::lost, "the lock is not held"};
    if constexpr (std::is_void_v<T>) {
        co_await detail::run_until_lost(hold.lost(), std::move(work));
    } else {
        std::optional<T> result;
        co_await detail::run_until_lost(hold.lost(), detail::store_result(std::move(work), result));
        co_return std::move(*result);
    }
}

}  // namespace seckill::lock
