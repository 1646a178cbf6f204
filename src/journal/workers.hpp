#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <type_traits>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include "base/task.hpp"
#include "journal/stores.hpp"

namespace seckill {

/// Threads that run operations for the event loops, which must not block.
class Workers {
public:
    /// It must not throw.
    using Job = std::function<void(Stores&)>;
    static constexpr std::size_t max_waiting = 1000;

    Workers(const char* name, int threads, const StoreOptions& options);

    /// False, and the job is dropped, if too many wait already.
    [[nodiscard]] bool submit(Job job);

    /// Runs `work`, which must not throw, and goes on with its result on `loop`; with nothing if too many
    /// wait.
    template <typename Work, typename Result = std::invoke_result_t<Work, Stores&>>
    Task<std::optional<Result>> run(boost::asio::io_context& loop, Work work) {
        Awaited<Result> result;
        const auto job = [&](Stores& stores) {
            post(loop, [&result, value = work(stores)]() mutable { result.deliver(std::move(value)); });
        };
        if (!submit(job)) co_return std::nullopt;
        co_return co_await result;
    }

    /// Waits for the running jobs. Waiting ones never run, and are destroyed with this object.
    void stop();

private:
    void work(const std::stop_token& stop, const StoreOptions& options);

    std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<Job> jobs_;
    std::vector<std::jthread> threads_;
};

}  // namespace seckill
