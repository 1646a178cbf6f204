#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <seckill/redis/options.hpp>

namespace seckill::redis {

/// Which server one sentinel says is the master. Every failover raises the epoch.
struct MasterReport {
    Address master;
    std::int64_t epoch = 0;

    friend bool operator==(const MasterReport&, const MasterReport&) = default;
};

/// The newest of some reports and, of equally new ones, the most common.
inline MasterReport most_credible(const std::vector<MasterReport>& reports) {
    return std::ranges::max(reports, {}, [&](const MasterReport& report) {
        return std::pair{report.epoch, std::ranges::count(reports, report)};
    });
}

}  // namespace seckill::redis
