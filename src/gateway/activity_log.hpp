#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include <seckill/redis/request.hpp>

#include "domain/activity.hpp"
#include "stock/keys.hpp"

namespace seckill::gateway {

/// Counts one event loop's replies by sale and second, for the console.
class ActivityLog {
public:
    /// A sale is followed once Redis has told its stock, so made-up ids take no memory.
    void count(domain::SaleId sale, domain::Outcome outcome, std::chrono::microseconds latency,
               std::optional<std::int64_t> stock);

    /// The commands that record what was counted as `second`. Sales that had no purchase in it are dropped.
    redis::Request flush(const stock::Keys& keys, std::chrono::sys_seconds second);

private:
    std::unordered_map<domain::SaleId, domain::Activity> sales_;
};

}  // namespace seckill::gateway
