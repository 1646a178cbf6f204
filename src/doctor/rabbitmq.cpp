#include <fmt/core.h>

#include "base/threads.hpp"
#include "doctor/doctor.hpp"
#include "hmdp/queue.hpp"

namespace seckill::doctor {
namespace {

std::string to_text(rabbitmq::QueueFacts queue) {
    return fmt::format("{} messages, {} consumers", queue.messages, queue.consumers);
}

/// Whether a queue gets shorter than `messages` at any time within a second.
bool shrinks(rabbitmq::Queues& queues, std::string_view name, std::int64_t messages) {
    for (int look = 0; look < 10; ++look) {
        sleep_unless_stopped({}, std::chrono::milliseconds{100});
        if (queues.find(name).value_or(rabbitmq::QueueFacts{}).messages < messages) return true;
    }
    return false;
}

/// The Java app's consumers put back a message that they cannot store, so they can be there and get nowhere.
void examine_hmdp_queue(Report& report, rabbitmq::Queues& queues) {
    const auto name = hmdp::queue_format.route.queue;
    try {
        const auto queue = queues.find(name);
        if (!queue) {
            report.unknown("hmdp_queue",
                           fmt::format("there is no {}; watch this fork's queue yourself", name));
            return;
        }
        const bool moves =
            queue->messages == 0 || (queue->consumers > 0 && shrinks(queues, name, queue->messages));
        report.expect(moves, "hmdp_queue",
                      fmt::format("{}: {}{}", name, to_text(*queue), moves ? "" : ", not getting shorter"),
                      yes_means_yes,
                      "start hmdp or read its log, or store its orders with rabbitmq.format = \"hmdp\"");
    } catch (const rabbitmq::Error& error) {
        report.unknown("hmdp_queue", error.what());
    }
}

}  // namespace

std::vector<Finding> check_rabbitmq(Stores& stores) {
    return report_on("rabbitmq", yes_means_yes, [&](Report& report) {
        const auto version = stores.queues.server_version();
        report.expect(major_and_minor(version) >= std::pair{3L, 10L}, "version", version, yes_means_yes,
                      "upgrade to RabbitMQ 3.10 or newer");
        const auto orders = stores.queues.orders();
        const bool attended = orders.messages == 0 || orders.consumers > 0;
        report.expect(attended, "queue", to_text(orders), yes_means_yes,
                      "run a process with the writer role");
        const auto parked = stores.queues.parked().messages;
        report.expect(parked == 0, "parked", fmt::format("{} messages", parked), yes_means_yes,
                      "look at them with `seckill parked list`");
        const auto alarm = stores.queues.alarm();
        report.expect(!alarm, "alarm", alarm.value_or("none"), yes_means_yes,
                      "free memory or disk on the broker: wins wait in Redis until then");

        const bool one_queue = stores.queues.options().format == &hmdp::queue_format;
        if (one_queue ? attended : stores.policy.beside_hmdp) examine_hmdp_queue(report, stores.queues);
    });
}

}  // namespace seckill::doctor
