#include "hmdp/beside.hpp"

#include "hmdp/hand_edits.hpp"
#include "hmdp/queue.hpp"
#include "hmdp_lua.hpp"
#include "hmdp_sql.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::hmdp {
namespace {

redis::Reply change_holders(Redis& redis, SaleId sale, std::string_view step, std::string_view mark,
                            std::span<const Holder> orders) {
    static const redis::Script script{lua::holders_lua};
    const auto keys =
        redis.keys().of(sale, {Key::sale, Key::stock, Key::holders, Key::order_ids, Key::released});
    return redis.call(script, keys, step, mark, pack(orders));
}

}  // namespace

bool may_have_queued(const Sale& sale, Instant order_time) {
    return order_time <= sale.terms.end + clock_error;
}

bool explains(std::string_view difference) {
    return difference == "missing_order_id" || difference == "holder_without_order" ||
           difference == "not_released";
}

bool mode_changed(const LiveSale& live, const Policy& policy, bool settled) {
    return live.beside_hmdp != policy.beside_hmdp && (policy.beside_hmdp || settled);
}

void add_missing_deadlines(Stores& stores, std::span<const SaleId> sales) {
    if (!stores.policy.beside_hmdp && stores.queues.options().format != &queue_format) return;
    const auto undated = stores.mysql.column<OrderId>(statement(sql::orders_without_deadline, sales));
    if (!undated.empty()) stores.mysql.execute(statement(sql::set_deadlines, undated));
}

bool release(Stores& stores, SaleId sale, std::span<const Holder> orders) {
    auto& redis = stores.redis;
    if (inspect(redis, sale).stock <= 0 && review_hand_edits(stores, sale)) return false;
    const auto reply = change_holders(redis, sale, "release", "", orders);
    if (reply.text() != "done") return false;
    redis.require_replicas(reply);
    return true;
}

void forget_holders(Redis& redis, SaleId sale, std::string_view mark, std::span<const Holder> holders) {
    change_holders(redis, sale, "forget", mark, holders);
}

void keep_as_holders(Redis& redis, SaleId sale, std::string_view mark, std::span<const Holder> ended) {
    change_holders(redis, sale, "keep", mark, ended);
}

std::int64_t count_holders(MySql& mysql, SaleId sale) {
    return mysql.value(statement(sql::count_buyers, sale)).value();
}

}  // namespace seckill::hmdp
