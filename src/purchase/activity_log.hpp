#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include <seckill/redis/request.hpp>

#include "base/time.hpp"
#include "model/activity.hpp"
#include "store/redis/connection.hpp"

namespace seckill::purchase {

/// Counts one event loop's replies by sale and second, for the console.
class ActivityLog {
public:
    /// A sale is followed once Redis has told its stock, so made-up ids take no memory.
    void count(SaleId sale, Outcome outcome, std::chrono::microseconds latency,
               std::optional<std::int64_t> stock);

    /// The commands that record what was counted as `second`. Sales that had no purchase in it are dropped.
    redis::Request flush(const Keys& keys, std::chrono::sys_seconds second);

private:
    std::unordered_map<SaleId, Activity> sales_;
};

/// All gateways added up, oldest second first.
std::vector<Activity> read_activity(Redis& redis, SaleId sale, Instant since);

}  // namespace seckill::purchase
