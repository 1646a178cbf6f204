#include "store/rabbitmq/queues.hpp"
#include "base/threads.hpp"
#include "base/time.hpp"

namespace seckill::rabbitmq {

QueueFacts Queues::facts(const Route& route) {
    if (!channel_.is_open()) channel_.open();
    return channel_.declare(route);
}

std::optional<QueueFacts> Queues::find(std::string_view queue) {
    if (!channel_.is_open()) channel_.open();
    return channel_.find(queue);
}

std::string Queues::server_version() {
    if (!channel_.is_open()) channel_.open();
    return channel_.server_version();
}

std::optional<std::string> Queues::alarm() {
    Channel probe{options(), Channel::Heartbeats::off};
    probe.open();
    amqp_confirm_select(probe.handle(), Channel::number);
    probe.check();
    probe.check(amqp_basic_publish(probe.handle(), Channel::number, amqp_empty_bytes,
                                   to_bytes("seckill.nowhere"),
                                   /*mandatory=*/0, /*immediate=*/0, nullptr, to_bytes("probe")));
    probe.next_method(options().timeout);
    return probe.alarm();
}

void Queues::sift_parked(const std::function<bool(const Message&)>& take) {
    std::int64_t kept = 0;
    for (auto left = parked().messages; left > 0; --left) {
        amqp_maybe_release_buffers(channel_.handle());
        const auto got =
            amqp_basic_get(channel_.handle(), Channel::number, to_bytes(parked_route.queue), /*no_ack=*/0);
        channel_.check(got);
        if (got.reply.id != AMQP_BASIC_GET_OK_METHOD) break;
        const auto tag = static_cast<amqp_basic_get_ok_t*>(got.reply.decoded)->delivery_tag;
        if (take(channel_.read_message())) {
            channel_.acknowledge(tag, /*and_all_before=*/false);
        } else {
            ++kept;
        }
    }
    channel_.close();  // Gives the others back, which the broker does in its own time.
    for (const auto until = Clock::now() + options().timeout;
         parked().messages < kept && Clock::now() < until;)
        sleep_unless_stopped({}, std::chrono::milliseconds{20});
}

}  // namespace seckill::rabbitmq
