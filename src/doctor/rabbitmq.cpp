#include <fmt/core.h>

#include "base/threads.hpp"
#include "doctor/doctor.hpp"
#include "hmdp/queue.hpp"

namespace seckill::doctor {
namespace {

Phrase describe(rabbitmq::QueueFacts queue) {
    return phrase("{} messages, {} consumers", "{} 条消息，{} 个消费者", queue.messages, queue.consumers);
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
            report.unknown(phrase("hmdp_queue", "hmdp 队列"),
                           phrase("there is no {}; watch this fork's queue yourself",
                                  "队列 {} 不存在；请自行关注此分支版本所用的队列", name));
            return;
        }
        const bool moves =
            queue->messages == 0 || (queue->consumers > 0 && shrinks(queues, name, queue->messages));
        report.expect(
            moves, phrase("hmdp_queue", "hmdp 队列"),
            phrase("{}: {}{}", "{}：{}{}", name, describe(*queue),
                   moves ? Phrase{} : phrase(", not getting shorter", "，且没有减少")),
            yes_means_yes,
            phrase("start hmdp or read its log, or store its orders with rabbitmq.format = \"hmdp\"",
                   "请启动 hmdp 或查看其日志，或设置 rabbitmq.format = \"hmdp\" 来代为入库"));
    } catch (const rabbitmq::Error& error) {
        report.unknown(phrase("hmdp_queue", "hmdp 队列"), verbatim(error.what()));
    }
}

}  // namespace

std::vector<Finding> check_rabbitmq(Stores& stores) {
    return report_on("rabbitmq", yes_means_yes, [&](Report& report) {
        const auto version = stores.queues.server_version();
        report.expect(major_and_minor(version) >= std::pair{3L, 10L}, phrase("version", "版本"),
                      verbatim(version), yes_means_yes,
                      phrase("upgrade to RabbitMQ 3.10 or newer", "请升级到 RabbitMQ 3.10 或更高版本"));
        const auto orders = stores.queues.orders();
        const bool attended = orders.messages == 0 || orders.consumers > 0;
        report.expect(attended, phrase("queue", "队列"), describe(orders), yes_means_yes,
                      phrase("run a process with the writer role", "请运行一个带 writer 角色的进程"));
        const auto parked = stores.queues.parked().messages;
        report.expect(parked == 0, phrase("parked", "搁置的消息"), phrase("{} messages", "{} 条消息", parked),
                      yes_means_yes,
                      phrase("look at them with `seckill parked list`", "请用 `seckill parked list` 查看"));
        const auto alarm = stores.queues.alarm();
        report.expect(!alarm, phrase("alarm", "告警"), alarm ? verbatim(*alarm) : phrase("none", "无"),
                      yes_means_yes,
                      phrase("free memory or disk on the broker: wins wait in Redis until then",
                             "请释放 RabbitMQ 的内存或磁盘：在此之前，抢到的订单会在 Redis 中等待"));

        const bool one_queue = stores.queues.options().format == &hmdp::queue_format;
        if (one_queue ? attended : stores.policy.beside_hmdp) examine_hmdp_queue(report, stores.queues);
    });
}

}  // namespace seckill::doctor
