#include "store/rabbitmq/consumer.hpp"

namespace seckill::rabbitmq {

std::optional<Delivery> Consumer::next(std::chrono::milliseconds wait) {
    if (!channel_.is_open()) subscribe();
    while (arrived_.empty()) {
        if (!receive(wait)) return std::nullopt;
    }
    auto delivery = std::move(arrived_.front());
    arrived_.pop_front();
    return delivery;
}

void Consumer::keep_alive() {
    while (receive({})) {
    }
}

void Consumer::subscribe() {
    arrived_.clear();
    channel_.open();
    const auto& [route, prefetch, encode] = *channel_.options().format;
    channel_.declare(route);
    amqp_basic_qos(channel_.handle(), Channel::number, 0, prefetch, /*global=*/0);
    channel_.check();
    amqp_basic_consume(channel_.handle(), Channel::number, to_bytes(route.queue), amqp_empty_bytes,
                       /*no_local=*/0,
                       /*no_ack=*/0, /*exclusive=*/0, amqp_empty_table);
    channel_.check();
}

bool Consumer::receive(std::chrono::milliseconds wait) {
    const auto method = channel_.next_method(wait);
    if (method && method->id == AMQP_BASIC_DELIVER_METHOD) {
        const auto tag = static_cast<amqp_basic_deliver_t*>(method->decoded)->delivery_tag;
        arrived_.push_back({.tag = tag, .message = channel_.read_message()});
    }
    return method.has_value();
}

}  // namespace seckill::rabbitmq
