#include "journal/workers.hpp"

#include "base/threads.hpp"
#include "journal/journal.hpp"

namespace seckill {

Workers::Workers(const char* name, int threads, const StoreOptions& options) {
    while (std::ssize(threads_) < threads) {
        threads_.push_back(
            start_thread(name, [this, options, first = threads_.empty()](const std::stop_token& stop) {
                work(stop, options, first);
            }));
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

void Workers::work(const std::stop_token& stop, const StoreOptions& options, bool watches_journal) {
    Stores stores{options};
    while (true) {
        std::unique_lock lock{mutex_};
        const std::chrono::milliseconds patience{watches_journal ? 250 : 60'000};
        const bool has_job = arrived_.wait_for(lock, stop, patience, [this] { return !jobs_.empty(); });
        if (stop.stop_requested()) return;
        if (!has_job) {
            lock.unlock();
            if (journal_is_behind) try_and_log("journal_not_written", [&] { complete_journal(stores); });
            continue;
        }
        const auto job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        job(stores);
        stores.unwanted = nullptr;
    }
}

}  // namespace seckill
