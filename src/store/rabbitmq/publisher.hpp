#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "store/rabbitmq/channel.hpp"

namespace seckill::rabbitmq {

/// Publishes persistent messages to one queue, and tells when the broker has taken charge of them.
class Publisher {
public:
    Publisher(Options options, const Route& route)
        : channel_{std::move(options), Channel::Heartbeats::on}, route_{route} {}

    /// Connects if need be and keeps the heartbeats going. Call it at least every second or two.
    void keep_alive();

    /// `sender` names the installation that they belong to.
    void send(std::span<const std::string> bodies, std::string_view sender);

    /// Whether everything sent is in the queue. Throws if a message was refused, returned or not confirmed in
    /// time. There is no timeout during an alarm: publishing again would only add to the broker's load.
    [[nodiscard]] bool confirmed(std::chrono::milliseconds wait);

    [[nodiscard]] const std::optional<std::string>& alarm() const { return channel_.alarm(); }

private:
    void hear(const amqp_method_t& method);

    Channel channel_;
    Route route_;
    std::uint64_t last_tag_ = 0;
    std::set<std::uint64_t> unconfirmed_;
    std::chrono::steady_clock::time_point last_progress_;
};

}  // namespace seckill::rabbitmq
