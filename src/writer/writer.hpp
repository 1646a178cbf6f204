#pragma once

#include <thread>

#include "operations/stores.hpp"

namespace seckill::writer {

/// Stores the queue's orders in MySQL until it is stopped. What is unacknowledged then is redelivered.
std::jthread start(const operations::StoreOptions& options);

}  // namespace seckill::writer
