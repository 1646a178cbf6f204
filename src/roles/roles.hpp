#pragma once

#include <chrono>
#include <thread>

#include "model/webhook.hpp"
#include "store/stores.hpp"

/// Each role is a thread that works until it is stopped.
namespace seckill::roles {

/// Moves wins from the sales' outboxes to RabbitMQ. What is unconfirmed at the stop stays in the outbox.
std::jthread start_relay(const StoreOptions& options);

/// Stores the queue's orders in MySQL. What is unacknowledged at the stop is redelivered.
std::jthread start_writer(const StoreOptions& options);

/// Runs beside a gateway, and keeps recording that it could take a payment; see orders/outages.hpp.
std::jthread start_till(const StoreOptions& options);

using Webhooks = Published<std::vector<Webhook>>;

/// Loads, rebuilds and retires sales, expires orders and applies owed releases. Of several keepers, the one
/// with the lock works. The lock only saves work: every step is safe without it.
std::jthread start_keeper(const StoreOptions& options, std::chrono::milliseconds lease,
                          const Webhooks& webhooks);

}  // namespace seckill::roles
