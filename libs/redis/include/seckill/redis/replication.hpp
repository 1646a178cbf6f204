#pragma once

#include <chrono>
#include <limits>

namespace seckill::redis {

/// Every replica that could be promoted now. It takes a client with some `Options::curiosity`.
inline constexpr int auto_replicas = std::numeric_limits<int>::min();

/// How many replicas must have a write, and how long to wait for them.
struct Replication {
    int replicas = 0;
    std::chrono::milliseconds timeout{1000};
};

}  // namespace seckill::redis
