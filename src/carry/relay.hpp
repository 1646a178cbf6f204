#pragma once

#include <thread>

#include "journal/stores.hpp"

namespace seckill::carry {

/// Moves wins from the sales' outboxes to RabbitMQ. What is unconfirmed at the stop stays in the outbox.
std::jthread start_relay(const StoreOptions& options);

}  // namespace seckill::carry
