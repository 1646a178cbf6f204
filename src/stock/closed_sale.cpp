#include "stock/closed_sale.hpp"

#include <fmt/core.h>

#include "domain/crypto.hpp"
#include "domain/text.hpp"
#include "stock/sales.hpp"
#include "stock_lua.hpp"

namespace seckill::stock {

template <typename... Arguments>
redis::Reply ClosedSale::step(std::string_view name, const Arguments&... arguments) {
    static const redis::Script script{lua::rebuild_lua};
    const auto keys =
        redis_->keys().of(sale_, {Key::sale, Key::stock, Key::holders, Key::order_ids, Key::released});
    auto reply = redis_->call(script, keys, name, mark_, shared_, arguments...);
    if (reply.text() != "done") throw Overtaken{fmt::format("another rebuild of sale {} took over", sale_)};
    return reply;
}

ClosedSale::ClosedSale(Connection& redis, domain::SaleId sale, bool shared)
    : redis_{&redis}, sale_{sale}, shared_{shared}, mark_{domain::random_hex()} {
    enlist(redis, {&sale, 1});
    redis.require_replicas(step("close"));
}

void ClosedSale::touch() {
    step("touch");
}

void ClosedSale::forget(std::span<const domain::Holder> holders) {
    std::vector<domain::BuyerId> buyers;
    for (const auto& holder : holders) buyers.push_back(holder.buyer);
    step("forget", buyers);
}

void ClosedSale::clear() {
    step("clear");
}

void ClosedSale::fill(std::span<const domain::Holder> live, std::span<const domain::Holder> ended) {
    step("fill", domain::pack(live), domain::pack(ended));
}

void ClosedSale::reopen(const domain::Sale& sale, std::int64_t buyers_filled) {
    redis_->require_replicas(step("reopen", buyers_filled, sale.stock, fields_of(sale, shared_)));
}

}  // namespace seckill::stock
