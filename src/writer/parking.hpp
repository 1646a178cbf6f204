#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "broker/consumer.hpp"
#include "broker/publisher.hpp"

namespace seckill::writer {

/// Moves unreadable deliveries to the parked queue without making the writer wait: during a broker alarm, it
/// is the writer's draining that ends the alarm.
class Parking {
public:
    explicit Parking(broker::Options options) : options_{std::move(options)} {}

    void add(broker::Delivery delivery);
    /// Acknowledges what is safely parked by now.
    void advance(broker::Consumer& consumer);
    /// For when the deliveries have become void.
    void forget();

    [[nodiscard]] bool idle() const { return tags_.empty(); }

private:
    broker::Options options_;
    std::vector<std::uint64_t> tags_;
    std::vector<std::string> bodies_;
    /// There only while messages are on their way.
    std::optional<broker::Publisher> publisher_;
    std::size_t sent_ = 0;
};

}  // namespace seckill::writer
