#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "journal/stores.hpp"
#include "model/denial.hpp"

namespace seckill {

/// An `Idempotency-Key`, and a digest of the request that came with it.
struct RequestKey {
    std::string key;
    std::string fingerprint;
};

/// Runs `work` in a transaction, unless it succeeded under this key before: then it returns that result.
Answer<std::int64_t> once(Stores& stores, const std::optional<RequestKey>& key,
                          const std::function<Answer<std::int64_t>(Transaction&)>& work);

/// For work of several steps that is safe to repeat, and is therefore done again under a key that has been
/// used. The key only lets a caller learn that the work has come to its end.
Answer<std::int64_t> noting_the_end(Stores& stores, const std::optional<RequestKey>& key,
                                    const std::function<Answer<std::int64_t>()>& work);

/// What either returned first under this key, if its work has succeeded.
std::optional<std::int64_t> result_under_key(Reader& mysql, std::string_view key);

/// Deletes some of the oldest keys.
void prune_requests(Transaction& transaction, std::chrono::seconds age);

}  // namespace seckill
