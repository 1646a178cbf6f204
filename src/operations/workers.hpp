#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "operations/stores.hpp"

namespace seckill::operations {

/// Threads that run operations for the event loops, which must not block.
class Workers {
public:
    /// It must not throw.
    using Job = std::function<void(Stores&)>;
    static constexpr std::size_t max_waiting = 1000;

    Workers(const char* name, int threads, const StoreOptions& options);

    /// False, and the job is dropped, if too many wait already.
    [[nodiscard]] bool submit(Job job);

    /// Waits for the running jobs. Waiting ones never run, and are destroyed with this object.
    void stop();

private:
    void work(const std::stop_token& stop, const StoreOptions& options);

    std::mutex mutex_;
    std::condition_variable_any arrived_;
    std::deque<Job> jobs_;
    std::vector<std::jthread> threads_;
};

}  // namespace seckill::operations
