#include "base/background_log.hpp"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "base/metrics.hpp"
#include "base/threads.hpp"

namespace seckill::log {
namespace {

metrics::Counter lines_dropped{
    {"log_lines_dropped_total", "Lines that were left out because the log was not read fast enough."}};

/// The lines of a rush fill only a part of the queue, which leaves room for graver ones.
constexpr std::size_t room_for(Level level) {
    constexpr std::size_t megabyte = 1U << 20U;
    return (level == Level::error ? 64 : level == Level::warn ? 9 : 8) * megabyte;
}

/// Of so many bytes in one write, none is mixed with another process's.
std::size_t largest_whole_write() {
    struct stat output{};
    const bool is_file = fstat(STDERR_FILENO, &output) == 0 && S_ISREG(output.st_mode);
    return is_file ? 1U << 20U : PIPE_BUF;
}

/// Each write has whole lines.
void write_to_standard_error(std::string_view lines) {
    static const auto most_bytes = largest_whole_write();
    while (!lines.empty()) {
        const auto last_break = lines.rfind('\n', most_bytes - 1);
        const auto size = last_break == std::string_view::npos ? lines.find('\n') + 1 : last_break + 1;
        if (const auto written = write(STDERR_FILENO, lines.data(), size); written > 0) {
            lines.remove_prefix(written);
        } else if (errno == EAGAIN || errno == EINTR) {
            pollfd output{.fd = STDERR_FILENO, .events = POLLOUT};
            poll(&output, 1, -1);
        } else {
            lines_dropped.add(std::ranges::count(lines, '\n'));
            return;
        }
    }
}

class LineQueue {
public:
    /// It is never destroyed: nothing can end a write that hangs, and the process must exit all the same.
    static LineQueue& of_this_process() {
        static auto* const queue = new LineQueue;
        return *queue;
    }

    void add(Level level, std::string_view line) {
        const std::scoped_lock lock{mutex_};
        if (waiting_.size() + line.size() > room_for(level)) {
            lines_dropped.add();
            ++dropped_;
            return;
        }
        waiting_ += line;
        if (std::exchange(is_idle_, false)) changed_.notify_all();
    }

    void wait_until_written(std::chrono::seconds patience) {
        std::unique_lock lock{mutex_};
        changed_.wait_for(lock, patience, [this] { return is_idle_; });
    }

private:
    [[noreturn]] void keep_writing() {
        // Resting after a write lets lines pile up, so that a rush wakes this thread seldom.
        constexpr std::chrono::milliseconds rest{10};
        for (std::string lines;; lines.clear()) {
            std::unique_lock lock{mutex_};
            is_idle_ = waiting_.empty();
            changed_.notify_all();
            changed_.wait(lock, [this] { return !is_idle_; });
            lines.swap(waiting_);
            const auto dropped = std::exchange(dropped_, 0);
            lock.unlock();

            if (dropped > 0) warn("log_lines_dropped", {{"lines", dropped}});
            write_to_standard_error(lines);
            std::this_thread::sleep_for(rest);
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::string waiting_;
    std::int64_t dropped_ = 0;
    bool is_idle_ = true;
    std::jthread writer_ = start_thread("log", [this](const std::stop_token&) { keep_writing(); });
};

}  // namespace

BackgroundLog::BackgroundLog(Format format) {
    LineQueue::of_this_process();
    start(format, [](Level level, std::string_view line) { LineQueue::of_this_process().add(level, line); });
}

BackgroundLog::~BackgroundLog() {
    LineQueue::of_this_process().wait_until_written(std::chrono::seconds{2});
}

}  // namespace seckill::log
