#include "hmdp/wins.hpp"

#include <set>

#include <fmt/core.h>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "hmdp/queue.hpp"
#include "hmdp_lua.hpp"
#include "hmdp_sql.hpp"
#include "store/redis/holders.hpp"

namespace seckill::hmdp {
namespace {

constexpr std::string_view unannounced_key = "seckill:sold_by_hmdp";
constexpr std::string_view order_stream = "stream.orders";

struct QueuesOfHmdp {
    /// Which of them is not empty.
    std::optional<std::string> backlog;
    bool have_consumers = false;
};

QueuesOfHmdp look_at_queues(Stores& stores) {
    QueuesOfHmdp queues;
    // The fork with the queues QA and QD also writes to the stream, and never reads it.
    bool stream_is_read = true;
    for (const std::string_view name :
         {queue_format.route.queue, std::string_view{"QA"}, std::string_view{"QD"}}) {
        const auto queue = stores.queues.find(name);
        if (!queue) continue;
        if (queue->messages > 0)
            return {fmt::format("the queue {} holds {} messages", name, queue->messages)};
        queues.have_consumers = queues.have_consumers || queue->consumers > 0;
        stream_is_read = stream_is_read && name != "QA";
    }
    static const redis::Script script{lua::stream_backlog_lua};
    if (stream_is_read && stores.redis.call(script, {std::string{order_stream}}).integer() == 1)
        return {fmt::format("the Redis stream {} has entries that its consumer has not acknowledged",
                            order_stream)};
    return queues;
}

}  // namespace

void note_unannounced_sale(Redis& redis, SaleId sale) {
    constexpr std::chrono::seconds remembered = std::chrono::hours{1};
    log::warn("sold_by_hmdp",
              {{"sale", sale}, {"change", "set shop.shared = true, or send it no purchases"}});
    redis.run("SET", unannounced_key, sale, "EX", remembered.count());
}

std::optional<SaleId> noted_unannounced_sale(Redis& redis) {
    const auto sale = redis.run("GET", unannounced_key);
    return sale.is_nil() ? std::nullopt : parse_id<SaleId>(sale.text());
}

std::vector<BuyerId> unstored_winners(Stores& stores, KeyTag sale) {
    std::set<BuyerId> winners;
    scan_holders(stores.redis, sale, [&](std::span<const BuyerId> buyers) {
        stores.check_wanted();
        const auto held = holdings(stores.redis, sale, buyers);
        std::set<BuyerId> without_id;
        for (std::size_t at = 0; at < buyers.size(); ++at) {
            if (held[at].holder && !held[at].order) without_id.insert(buyers[at]);
        }
        if (without_id.empty()) return;
        for (const auto stored :
             stores.mysql.column<BuyerId>(statement(sql::buyers_with_rows, sale.sale, without_id)))
            without_id.erase(stored);
        winners.merge(without_id);
    });
    return {winners.begin(), winners.end()};
}

std::optional<std::string> why_wins_may_arrive(Stores& stores, KeyTag sale) try {
    auto queues = look_at_queues(stores);
    if (queues.backlog || !queues.have_consumers) return queues.backlog;
    // RabbitMQ does not count what a consumer holds. If it holds any, rows appear, or it hands messages back.
    if (!stores.policy.beside_hmdp && noted_unannounced_sale(stores.redis))
        return "it has sold within the last hour, and its consumers may hold a message";
    const auto before = unstored_winners(stores, sale);
    for (int look = 0; look < 10 && !queues.backlog && !before.empty(); ++look) {
        stores.environment.sleep(std::chrono::milliseconds{200});
        queues = look_at_queues(stores);
    }
    if (!queues.backlog && unstored_winners(stores, sale) != before)
        return "it is still selling or storing orders of this sale";
    return queues.backlog;
} catch (const std::exception& error) {
    return fmt::format("its queues cannot be seen: {}", error.what());
}

}  // namespace seckill::hmdp
