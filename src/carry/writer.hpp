#pragma once

#include <thread>

#include "journal/stores.hpp"

namespace seckill::carry {

/// Stores the queue's orders in MySQL. What is unacknowledged at the stop is redelivered.
std::jthread start_writer(const StoreOptions& options);

}  // namespace seckill::carry
