#pragma once

#include "base/log.hpp"

namespace seckill::log {

/// Starts the log on standard error. A thread of its own does the writing, so whoever reads the log, or fails
/// to, holds up no other. Lines wait for that thread in a bounded queue, and past it are counted and dropped.
class BackgroundLog {
public:
    explicit BackgroundLog(Format format);
    BackgroundLog(const BackgroundLog&) = delete;
    /// Waits up to 2 s for the lines that are left.
    ~BackgroundLog();
};

}  // namespace seckill::log
