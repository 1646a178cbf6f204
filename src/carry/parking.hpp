#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "store/rabbitmq/consumer.hpp"
#include "store/rabbitmq/publisher.hpp"

namespace seckill::carry {

/// Moves deliveries to the parked queue without making the writer wait: during a broker alarm, it
/// is the writer's draining that ends the alarm.
class Parking {
public:
    explicit Parking(rabbitmq::Options options) : options_{std::move(options)} {}

    void add(rabbitmq::Delivery delivery);
    /// Acknowledges what is safely parked by now.
    void advance(rabbitmq::Consumer& consumer);
    /// For when the deliveries have become void.
    void forget();

    [[nodiscard]] bool idle() const { return tags_.empty(); }

private:
    rabbitmq::Options options_;
    std::vector<std::uint64_t> tags_;
    std::vector<rabbitmq::Message> messages_;
    /// There only while messages are on their way.
    std::optional<rabbitmq::Publisher> publisher_;
    std::size_t sent_ = 0;
};

}  // namespace seckill::carry
