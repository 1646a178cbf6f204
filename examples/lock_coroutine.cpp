// The coroutine lock API.   Usage: lock_coroutine REDIS_URL

#include <iostream>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <seckill/lock/async.hpp>
#include <seckill/lock/mutex.hpp>

namespace {

namespace asio = boost::asio;
namespace lock = seckill::lock;
using namespace std::chrono_literals;

asio::awaitable<void> write_report(std::int64_t fence) {
    asio::steady_timer slow_work{co_await asio::this_coro::executor, 100ms};
    co_await slow_work.async_wait(asio::use_awaitable);
    std::cout << "report written with fence " << fence << '\n';
}

asio::awaitable<void> report(lock::Mutex mutex) {
    lock::Hold hold = co_await lock::async_acquire(mutex, {.wait = 2s});
    if (!hold) throw lock::Error{hold.status(), hold.reason()};
    co_await lock::while_held(hold, write_report(hold.fence()));
    co_await lock::async_release(std::move(hold));
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 2) return 2;
    lock::Client client{seckill::redis::parse_url(arguments[1])};
    asio::io_context context;
    asio::co_spawn(context, report({client, "report"}), [](const std::exception_ptr& failure) {
        if (failure) std::rethrow_exception(failure);
    });
    context.run();
}
