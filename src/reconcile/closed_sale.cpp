#include "reconcile/closed_sale.hpp"

#include <fmt/core.h>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "reconcile_lua.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::reconcile {

template <typename... Arguments>
redis::Reply ClosedSale::step(std::string_view name, const Arguments&... arguments) {
    static const redis::Script script{lua::rebuild_lua};
    const auto keys = redis_->keys().of(
        sale_, {Key::sale, Key::stock, Key::holders, Key::order_ids, Key::released, Key::outbox});
    auto reply = redis_->call(script, keys, name, mark_, arguments...);
    if (reply.text() != "done") throw Overtaken{fmt::format("another rebuild of sale {} took over", sale_)};
    return reply;
}

ClosedSale::ClosedSale(Redis& redis, SaleId sale, bool beside_hmdp)
    : redis_{&redis}, sale_{sale}, beside_hmdp_{beside_hmdp}, mark_{random_hex()} {
    enlist(redis, {&sale, 1});
    redis.require_replicas(step("close"));
}

void ClosedSale::touch() {
    step("touch");
}

void ClosedSale::clear(bool keep_holders) {
    step("clear", keep_holders);
}

void ClosedSale::fill(std::span<const Holder> holders) {
    step("fill", pack(holders));
}

void ClosedSale::reopen(const Sale& sale, std::int64_t buyers_filled) {
    redis_->require_replicas(step("reopen", buyers_filled, sale.stock, hash_of(sale, beside_hmdp_)));
}

}  // namespace seckill::reconcile
