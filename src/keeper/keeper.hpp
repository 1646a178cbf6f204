#pragma once

#include <thread>

#include "journal/stores.hpp"
#include "model/webhook.hpp"

namespace seckill::keeper {

using Webhooks = Published<std::vector<Webhook>>;

/// Runs the duties of duties.hpp. Of several keepers, the one with the lock works. The lock only saves work:
/// every step is safe without it.
std::jthread start_keeper(const StoreOptions& options, std::chrono::milliseconds lease,
                          const Webhooks& webhooks);

}  // namespace seckill::keeper
