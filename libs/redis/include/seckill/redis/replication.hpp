#pragma once

#include <chrono>

namespace seckill::redis {

/// How many replicas must have a write, and how long to wait for them.
struct Replication {
    int replicas = 0;
    std::chrono::milliseconds timeout{1000};
};

}  // namespace seckill::redis
