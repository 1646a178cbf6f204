#include "base/threads.hpp"

#include <pthread.h>

#include <condition_variable>
#include <exception>
#include <mutex>

#include "base/log.hpp"

namespace seckill {

bool sleep_unless_stopped(const std::stop_token& stop, std::chrono::milliseconds duration) {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any{}.wait_for(lock, stop, duration, [] { return false; });
    return !stop.stop_requested();
}

bool try_and_log(std::string_view event, const std::function<void()>& step) {
    try {
        step();
        return true;
    } catch (const std::exception& error) {
        log::warn(event, {{"cause", error.what()}});
        return false;
    }
}

std::jthread start_thread(const char* name, std::function<void(std::stop_token)> work) {
    std::jthread thread{std::move(work)};
    pthread_setname_np(thread.native_handle(), name);
    return thread;
}

}  // namespace seckill
