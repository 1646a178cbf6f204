#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "store/rabbitmq/channel.hpp"

namespace seckill::rabbitmq {

struct Delivery {
    std::uint64_t tag = 0;
    Message message;
};

/// Takes messages from the orders' queue. After an `Error`, earlier deliveries are void and will come again.
class Consumer {
public:
    explicit Consumer(Options options) : channel_{std::move(options), Channel::Heartbeats::on} {}

    std::optional<Delivery> next(std::chrono::milliseconds wait);
    /// Keeps the heartbeats going while deliveries are held.
    void keep_alive();
    void acknowledge(std::uint64_t tag, bool and_all_before) { channel_.acknowledge(tag, and_all_before); }
    void hand_back(std::uint64_t tag) { channel_.hand_back(tag); }
    /// Voids the deliveries. `next` subscribes again.
    void close() { channel_.close(); }

private:
    void subscribe();
    bool receive(std::chrono::milliseconds wait);

    Channel channel_;
    /// The prefetch count bounds it.
    std::deque<Delivery> arrived_;
};

}  // namespace seckill::rabbitmq
