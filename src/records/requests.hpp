#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "domain/denial.hpp"
#include "records/connection.hpp"

namespace seckill::records {

/// An `Idempotency-Key`, and a digest of the request that came with it.
struct RequestKey {
    std::string key;
    std::string fingerprint;
};

/// Runs `work` in a transaction, unless it succeeded under this key before: then it returns that result.
domain::Answer<std::int64_t> once(Connection& mysql, const std::optional<RequestKey>& key,
                                  const std::function<domain::Answer<std::int64_t>()>& work);

/// Deletes some of the oldest keys.
void prune_requests(Connection& mysql, std::chrono::seconds age);

}  // namespace seckill::records
