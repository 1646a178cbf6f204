#pragma once

#include <thread>

#include "keeper/duties.hpp"

namespace seckill::keeper {

/// Runs the duties of duties.hpp. Of several keepers, the one with the lock works. The lock only saves work:
/// every step is safe without it.
std::jthread start_keeper(const StoreOptions& options, std::chrono::milliseconds lease,
                          const Webhooks& webhooks);

}  // namespace seckill::keeper
