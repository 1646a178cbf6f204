#include <seckill/lock/async.hpp>

#include <boost/asio/deferred.hpp>
#include <boost/asio/experimental/parallel_group.hpp>
#include <boost/asio/this_coro.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "access.hpp"
#include "grant.hpp"
#include "lock_core.hpp"

namespace seckill::lock {
namespace detail {
namespace {

/// Owns what the acquisition refers to, because an executor that is destroyed may end the caller first.
asio::awaitable<Hold> acquire_owning(std::shared_ptr<const LockCore> core, Attempt attempt) {
    co_return co_await core->acquire(attempt);
}

asio::awaitable<Hold> acquire_cancellably(std::shared_ptr<const LockCore> core, Terms terms) {
    std::stop_source stop;
    const std::stop_callback by_token{std::exchange(terms.cancel, stop.get_token()),
                                      [&] { stop.request_stop(); }};
    if (auto slot = (co_await asio::this_coro::cancellation_state).slot(); slot.is_connected()) {
        slot.assign([stop](asio::cancellation_type) mutable { stop.request_stop(); });
    }
    co_return co_await uncancellable(acquire_owning(std::move(core), begin_attempt(Mode::async, terms)));
}

/// Also ends when it is cancelled.
asio::awaitable<void> until_stopped(std::stop_token token) {
    Waker waker;
    const WakeOnStop on_stop{token, waker};
    co_await waker.wait(Mode::async, never);
}

}  // namespace

asio::awaitable<void> run_until_lost(std::stop_token lost, asio::awaitable<void> work) {
    const auto executor = co_await asio::this_coro::executor;
    const auto [order, failure, ignored] =
        co_await asio::experimental::make_parallel_group(
            asio::co_spawn(executor, std::move(work), asio::deferred),
            asio::co_spawn(executor, until_stopped(lost), asio::deferred))
            .async_wait(asio::experimental::wait_for_one{}, asio::use_awaitable);
    if (lost.stop_requested()) throw Error{Status::lost, "the lock was lost while its work was running"};
    if (failure) std::rethrow_exception(failure);
}

}  // namespace detail

boost::asio::awaitable<Hold> async_acquire(const Lock& lock, Terms terms) {
    return detail::acquire_cancellably(detail::Access::core(lock), std::move(terms));
}

boost::asio::awaitable<Status> async_release(Hold hold) {
    detail::Access::may_block(hold) = false;
    return detail::uncancellable(detail::release_hold(std::move(hold), detail::Mode::async));
}

}  // namespace seckill::lock
