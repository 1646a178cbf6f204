#include "orders/release.hpp"

#include <map>
#include <set>

#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "orders_lua.hpp"
#include "orders_sql.hpp"
#include "store/redis/active_sales.hpp"

namespace seckill::orders {
namespace {

/// Returns the history of the Redis that has made the release. It is still owed if the sale is not loaded, or
/// an earlier one of its orders is.
std::optional<std::string> release_in_redis(Stores& stores, const Release& release) {
    auto& redis = stores.redis;
    static const redis::Script script{lua::release_lua};
    const auto reply =
        redis.call(script, redis.keys().up_to(release.key_tag), pack(release.orders), release.key_tag.sale,
                   release.forfeits, release.kept, release.restocks, release.kept_before);
    auto history = redis.history_of(reply);
    if (reply.text() == "released_to_line") announce(redis, {&release.key_tag, 1});
    const bool released =
        reply.text() == "beside_hmdp"
            ? !release.restocks || hmdp::release(stores, release.key_tag.sale, release.orders)
            : reply.text().starts_with("released");
    return released ? std::optional{std::move(history)} : std::nullopt;
}

}  // namespace

void apply_releases(Stores& stores, std::span<const Release> releases) {
    if (stores.mysql.on_hold()) return;
    std::map<std::string, std::vector<std::int64_t>> applied_by_history;
    std::set<SaleId> stuck;
    for (const auto& release : releases) {
        if (stuck.contains(release.key_tag.sale)) continue;
        std::optional<std::string> history;
        try_and_log("release_still_owed", [&] { history = release_in_redis(stores, release); });
        if (history) {
            applied_by_history[*history].push_back(release.id);
        } else {
            stuck.insert(release.key_tag.sale);
        }
    }
    // A Redis that loses a release has another history, and its sale is rebuilt from rows that show the
    // order's end. But the release stays owed if that rebuild came first, and it went to the Redis that was
    // replaced.
    const auto sales =
        releases | std::views::transform([](const Release& each) { return each.key_tag.sale; });
    for (const auto& applied : applied_by_history) {
        stores.transact([&](Transaction& transaction) {
            if (transaction.value(statement(sql::any_sale_taken_over_from, applied.first, sales)))
                return false;
            forget_releases(transaction, applied.second);
            return true;
        });
    }
}

void apply_owed_releases(Stores& stores, std::optional<SaleId> sale) {
    for_owed_releases(stores.mysql, sale, [&](auto page) { apply_releases(stores, page); });
}

}  // namespace seckill::orders
