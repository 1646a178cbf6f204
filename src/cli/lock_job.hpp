#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace seckill::cli {

/// The command that `seckill lock` runs, with every process that it starts. A guard process stands between
/// this one and the command, so that all of them are ended even if this one is killed, alone or with
/// its process group.
class LockJob {
public:
    /// Forks the guard and the command, which waits for `run`. Make it before any thread or connection, so
    /// that they inherit none. To end the command's processes means SIGTERM and, `grace` later, SIGKILL.
    LockJob(std::vector<std::string> words, std::chrono::milliseconds grace);
    LockJob(const LockJob&) = delete;
    LockJob& operator=(const LockJob&) = delete;
    ~LockJob();

    /// Runs the command, forwards signals to it, and returns its status as a shell would. If `stop` comes
    /// first, it ends all the command's processes and returns nothing.
    std::optional<int> run(std::int64_t fence, const std::stop_token& stop);

private:
    std::chrono::milliseconds grace_;
    pid_t guard_ = 0;
    int starter_ = -1;
};

}  // namespace seckill::cli
