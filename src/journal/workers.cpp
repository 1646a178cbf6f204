#include "journal/workers.hpp"

#include "base/threads.hpp"

namespace seckill {

Workers::Workers(const char* name, int threads, const StoreOptions& options) {
    while (std::ssize(threads_) < threads) {
        threads_.push_back(
            start_thread(name, [this, options](const std::stop_token& stop) { work(stop, options); }));
    }
}

bool Workers::submit(Job job) {
    {
        const std::scoped_lock lock{mutex_};
        if (jobs_.size() >= max_waiting) return false;
        jobs_.push_back(std::move(job));
    }
    arrived_.notify_one();
    return true;
}

void Workers::stop() {
    for (auto& thread : threads_) thread.request_stop();
    threads_.clear();
}

void Workers::work(const std::stop_token& stop, const StoreOptions& options) {
    Stores stores{options};
    while (true) {
        std::unique_lock lock{mutex_};
        arrived_.wait(lock, stop, [this] { return !jobs_.empty(); });
        if (stop.stop_requested()) return;
        const auto job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        job(stores);
        stores.unwanted = nullptr;
    }
}

}  // namespace seckill
