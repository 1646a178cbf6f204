#pragma once

#include <chrono>
#include <thread>

#include "operations/stores.hpp"

namespace seckill::keeper {

/// Loads, rebuilds and retires sales, expires orders and pays owed releases, until it is stopped.
/// Of several keepers, the one with the lock works. The lock only saves work: every step is safe without it.
std::jthread start(const operations::StoreOptions& options, std::chrono::milliseconds lease);

}  // namespace seckill::keeper
