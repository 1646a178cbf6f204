#pragma once

#include <thread>

#include "operations/stores.hpp"

namespace seckill::relay {

/// Moves wins from the sales' outboxes to RabbitMQ until it is stopped. What is unconfirmed then stays in the
/// outbox.
std::jthread start(const operations::StoreOptions& options);

}  // namespace seckill::relay
