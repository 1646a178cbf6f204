#pragma once

#include <functional>
#include <optional>
#include <string>

#include "store/rabbitmq/channel.hpp"

namespace seckill::rabbitmq {

/// Occasional questions about the queues. Asking declares them.
class Queues {
public:
    explicit Queues(Options options) : channel_{std::move(options), Channel::Heartbeats::off} {}

    [[nodiscard]] const Options& options() const { return channel_.options(); }

    QueueFacts orders() { return facts(options().format->route); }
    QueueFacts parked() { return facts(parked_route); }
    /// Another program's queue, which is not declared. Nothing if it does not exist.
    std::optional<QueueFacts> find(std::string_view queue);
    std::string server_version();

    /// The reason of a memory or disk alarm. The broker tells only publishers, so this sends a message to
    /// nowhere.
    std::optional<std::string> alarm();

    /// Shows each parked message to `take`, and removes those for which it returns true. Nobody else
    /// sees a message meanwhile, and this returns when the others are back in the queue.
    void sift_parked(const std::function<bool(const Message&)>& take);

private:
    QueueFacts facts(const Route& route);

    Channel channel_;
};

}  // namespace seckill::rabbitmq
