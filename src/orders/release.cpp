#include "orders/release.hpp"

#include <set>

#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "journal/sale_writes.hpp"
#include "orders/events.hpp"
#include "orders/marks.hpp"
#include "orders_lua.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

/// False if the release is still owed, because the sale is not loaded.
bool release_in_redis(Stores& stores, const Release& release) {
    auto& redis = stores.redis;
    static const redis::Script script{lua::release_lua};
    const auto reply = redis.call(script, redis.keys().up_to(release.key_tag), pack(release.orders),
                                  release.key_tag.sale, release.forfeits);
    if (reply.text() == "beside_hmdp") return hmdp::release(stores, release.key_tag.sale, release.orders);
    if (reply.text() != "released") return false;
    redis.require_replicas(reply);
    return true;
}

}  // namespace

void end_orders(Transaction& transaction, SaleId sale, std::span<const Holder> orders, OrderState state,
                std::string_view actor) {
    mark_ended(transaction, orders, state, actor);
    std::vector<Claim> changed;
    changed.reserve(orders.size());
    for (const auto& [buyer, order] : orders) changed.push_back({sale, buyer, order});
    append_events(transaction, changed, state, actor);
}

std::optional<Release> free_units(Transaction& transaction, const Sale& sale, std::vector<Holder> orders,
                                  OrderState state, std::string_view actor) {
    end_orders(transaction, sale.id, orders, state, actor);
    const auto units = sale.ruled ? units_in(transaction, orders) : std::ssize(orders);
    add_to_stock(transaction, {&sale.id, 1}, units);
    std::optional<Release> owed;
    if (!sale.retired)
        owed = owe_release(transaction,
                           {.key_tag = sale.key_tag(),
                            .orders = std::move(orders),
                            .forfeits = state != OrderState::refunded},
                           units);
    // A retired sale has no keys, but its campaign remembers its holders.
    if (sale.retired && sale.terms.campaign)
        transaction.write(
            Unjournalled::recomputed,
            statement(sql::rebuild_campaign, RebuildCause::freed_in_campaign, sale.terms.campaign));
    return owed;
}

void apply_releases(Stores& stores, std::span<const Release> releases) {
    if (stores.mysql.on_hold()) return;
    std::vector<std::int64_t> applied;
    std::set<SaleId> stuck;
    for (const auto& release : releases) {
        if (stuck.contains(release.key_tag.sale)) continue;
        bool released = false;
        try_and_log("release_still_owed", [&] { released = release_in_redis(stores, release); });
        if (released) {
            applied.push_back(release.id);
        } else {
            stuck.insert(release.key_tag.sale);
        }
    }
    if (applied.empty()) return;
    stores.transact([&](Transaction& transaction) {
        forget_releases(transaction, applied);
        return true;
    });
}

void apply_owed_releases(Stores& stores, std::optional<SaleId> sale) {
    for_owed_releases(stores.mysql, sale, [&](auto page) { apply_releases(stores, page); });
}

}  // namespace seckill::orders
