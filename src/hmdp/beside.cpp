#include "hmdp/beside.hpp"

#include "base/invalid.hpp"
#include "hmdp/hand_edits.hpp"
#include "hmdp/queue.hpp"
#include "hmdp_lua.hpp"
#include "hmdp_sql.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::hmdp {

void refuse_rule(const Stores& stores, std::string_view field, bool still_in_redis) {
    if (stores.policy.beside_hmdp || still_in_redis)
        throw Invalid{
            field, "cannot be used while shop.shared is on, because hmdp would sell the sale and ignore it"};
    if (stores.queues.options().format == &queue_format)
        throw Invalid{
            field, "cannot be used with rabbitmq.format = \"hmdp\", because hmdp's consumer would ignore it"};
}

void refuse_rules(const Stores& stores, const Terms& terms, bool still_in_redis) {
    if (const auto* const rule = first_rule(terms)) refuse_rule(stores, rule->name, still_in_redis);
}

bool may_have_queued(const Sale& sale, Instant order_time) {
    return order_time <= sale.terms.end + clock_error;
}

bool explains(std::string_view difference) {
    return difference == "missing_order_id" || difference == "holder_without_order" ||
           difference == "not_released";
}

void add_missing_deadlines(Stores& stores, std::span<const SaleId> sales) {
    if (!stores.policy.beside_hmdp && stores.queues.options().format != &queue_format) return;
    const auto undated = stores.mysql.column<OrderId>(statement(sql::orders_without_deadline, sales));
    if (undated.empty()) return;
    stores.transact([&](Transaction& transaction) {
        return transaction.write(Unjournalled::recomputed, statement(sql::set_deadlines, undated)) > 0;
    });
}

bool release(Stores& stores, SaleId sale, std::span<const Holder> orders) {
    auto& redis = stores.redis;
    if (inspect(redis, {sale}).stock <= 0 && review_hand_edits(stores, sale)) return false;
    static const redis::Script script{lua::release_beside_lua};
    const auto reply =
        redis.call(script, redis.keys().of({sale}, {Key::sale, Key::stock, Key::released}), pack(orders));
    return reply.text() == "done";
}

std::int64_t count_holders(Reader& mysql, SaleId sale) {
    return mysql.value(statement(sql::count_buyers, sale)).value();
}

}  // namespace seckill::hmdp
