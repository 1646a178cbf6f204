#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace seckill::cli {

/// The command that `seckill lock` runs, with every process that it starts.
class LockJob {
public:
    /// Forks a child that waits for `run`. Make it before any thread or connection, so that the command
    /// inherits none. The child is killed if this process dies.
    explicit LockJob(std::vector<std::string> words);
    LockJob(const LockJob&) = delete;
    LockJob& operator=(const LockJob&) = delete;
    ~LockJob();

    /// Runs the command, forwards signals to it, and returns its status as a shell would. If `stop` comes
    /// first, it returns nothing, after SIGTERM and, `grace` later, SIGKILL have ended all its processes.
    std::optional<int> run(std::int64_t fence, const std::stop_token& stop, std::chrono::milliseconds grace);

private:
    /// Collects the processes that have ended, and tells whether any are left.
    bool reap();
    void end_all(std::chrono::milliseconds grace);

    pid_t child_ = 0;
    int starter_ = -1;
    std::optional<int> wait_status_;
};

}  // namespace seckill::cli
