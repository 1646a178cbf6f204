#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "store/rabbitmq/options.hpp"

// Messages that a writer could not read, and moved to a queue of their own.
namespace seckill::reconcile {

struct Parked {
    std::string body;
    /// Why this release cannot read it; nothing if it can.
    std::optional<std::string> fault;
};

struct Sifted {
    std::int64_t taken = 0;
    std::int64_t left = 0;
};

void for_parked(const rabbitmq::Options& options, const std::function<void(const Parked&)>& visit);

/// Queues again those that can be read now. The others stay, since they would only be parked again.
Sifted replay_parked(const rabbitmq::Options& options);

/// Deletes those that cannot be read.
Sifted discard_parked(const rabbitmq::Options& options);

}  // namespace seckill::reconcile
