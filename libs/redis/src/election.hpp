#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <seckill/redis/options.hpp>

namespace seckill::redis {

/// Whom one sentinel takes for the master. Every failover raises the epoch.
struct Opinion {
    Address master;
    std::int64_t epoch = 0;

    friend bool operator==(const Opinion&, const Opinion&) = default;
};

/// The newest of some opinions and, of equally new ones, the most common.
inline Opinion elect(const std::vector<Opinion>& opinions) {
    return std::ranges::max(opinions, {}, [&](const Opinion& opinion) {
        return std::pair{opinion.epoch, std::ranges::count(opinions, opinion)};
    });
}

}  // namespace seckill::redis
