#include "store/rabbitmq/publisher.hpp"

namespace seckill::rabbitmq {

void Publisher::keep_alive() {
    if (!channel_.is_open()) {
        channel_.open();
        last_tag_ = 0;
        unconfirmed_.clear();
        channel_.declare(route_);
        amqp_confirm_select(channel_.handle(), Channel::number);
        channel_.check();
    }
    while (const auto method = channel_.next_method({})) hear(*method);
}

void Publisher::send(std::span<const std::string> bodies, std::string_view sender) {
    if (!channel_.is_open()) keep_alive();
    constexpr std::size_t longest_short_string = 255;
    const amqp_basic_properties_t properties{
        ._flags = AMQP_BASIC_CONTENT_TYPE_FLAG | AMQP_BASIC_CONTENT_ENCODING_FLAG |
                  AMQP_BASIC_DELIVERY_MODE_FLAG | AMQP_BASIC_PRIORITY_FLAG | AMQP_BASIC_APP_ID_FLAG,
        .content_type = to_bytes(route_.content_type),
        .content_encoding = to_bytes("UTF-8"),
        .delivery_mode = AMQP_DELIVERY_PERSISTENT,
        .app_id = to_bytes(sender.substr(0, longest_short_string))};
    for (const auto& body : bodies) {
        channel_.check(amqp_basic_publish(channel_.handle(), Channel::number, to_bytes(route_.exchange),
                                          to_bytes(route_.routing_key), /*mandatory=*/1, /*immediate=*/0,
                                          &properties, to_bytes(body)));
        unconfirmed_.insert(unconfirmed_.end(), ++last_tag_);
    }
    last_progress_ = std::chrono::steady_clock::now();
}

bool Publisher::confirmed(std::chrono::milliseconds wait) {
    while (!unconfirmed_.empty()) {
        if (const auto method = channel_.next_method(wait)) {
            hear(*method);
        } else if (alarm() ||
                   std::chrono::steady_clock::now() - last_progress_ < channel_.options().timeout) {
            return false;
        } else {
            channel_.fail("no confirm came in time");
        }
    }
    return true;
}

void Publisher::hear(const amqp_method_t& method) {
    last_progress_ = std::chrono::steady_clock::now();
    // A returned message is confirmed too, but its return comes first.
    if (method.id == AMQP_BASIC_RETURN_METHOD) channel_.fail("a message reached no queue");
    if (method.id == AMQP_BASIC_NACK_METHOD) channel_.fail("the queue refused a message");
    if (method.id != AMQP_BASIC_ACK_METHOD) return;
    const auto& ack = *static_cast<amqp_basic_ack_t*>(method.decoded);
    unconfirmed_.erase(ack.multiple != 0 ? unconfirmed_.begin() : unconfirmed_.lower_bound(ack.delivery_tag),
                       unconfirmed_.upper_bound(ack.delivery_tag));
}

}  // namespace seckill::rabbitmq
