#include "keeper/to_mysql.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "journal/sale_writes.hpp"
#include "keeper_sql.hpp"
#include "line/entries.hpp"
#include "orders/intake.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

metrics::Counter overdue_orders{
    {"orders_overdue_total", "Wins that were stored from Redis, not from the queue."}};

}  // namespace

Search store_holders(Stores& stores, const Sale& sale, const std::function<void()>& after_chunk,
                     const Shortcuts& shortcuts) {
    const auto key_tag = sale.key_tag();
    const auto overdue_before = stores.environment.now() - stores.policy.overdue;
    const auto is_overdue = [&](const Claim& win) { return time_of(win.order) < overdue_before; };
    const auto is_unknown = [&](const Holder& holder) {
        return !std::ranges::binary_search(shortcuts.stored, holder.order, std::greater{});
    };
    const auto is_on_its_way = [&](const Claim& win) { return time_of(win.order) >= shortcuts.won_before; };
    Search search;
    std::int64_t overdue = 0;
    scan_order_ids(stores.redis, key_tag, [&](auto holders) {
        std::vector<Holder> unknown;
        std::ranges::copy_if(holders, std::back_inserter(unknown), is_unknown);
        auto missing =
            claims_of(stores.redis, key_tag, orders::without_row(stores.mysql, key_tag.sale, unknown));
        for (auto& win : missing) {
            // If the sale is rebuilt meanwhile, this Redis may be one that has been replaced.
            std::tie(win.generation, win.vouched) = std::pair{sale.generation, false};
            if (is_on_its_way(win))
                search.oldest_left =
                    std::min<Instant>(search.oldest_left.value_or(Instant::max()), time_of(win.order));
        }
        std::erase_if(missing, is_on_its_way);
        const auto stored = orders::store_claims(stores, missing).accepted;
        search.stored = search.stored || !stored.empty();
        overdue += std::ranges::count_if(stored, is_overdue);
        stores.check_wanted();
        if (after_chunk) after_chunk();
    });
    overdue_orders.add(overdue);
    if (overdue > 0) log::warn("overdue_orders_stored", {{"sale", key_tag.sale}, {"orders", overdue}});
    return search;
}

void store_entries(Stores& stores, const Sale& sale, const LiveSale& live) {
    const Records::SameHistory same_history{stores.mysql};
    line::Record record{stores, sale.id};
    line::store_missing_entries(stores, sale, record);
    stores.transact([&](Transaction& transaction) {
        auto locked = lock_sale(transaction, sale.id);
        if (!locked || locked->generation != live.generation || locked->line_changes >= live.line_changes)
            return false;
        // Waiting buyers are told on the strength of this count, and Redis may have gone back during the
        // copying.
        const auto after = inspect(stores.redis, sale.key_tag());
        if (!after.loaded() || after.history != live.history || after.generation != live.generation)
            return false;
        count_line_changes(*locked, 1, live.line_changes);
        update_sale(transaction, *locked);
        return true;
    });
}

void store_from_redis(Stores& stores, SaleId id, const std::function<void()>& after_chunk) {
    const Records::SameHistory same_history{stores.mysql};
    const auto sale = find_sale(stores.mysql, id);
    if (!sale) return;
    const auto history = sale->only_in_redis ? inspect(stores.redis, sale->key_tag()).history : "";
    // Entries first, so that the feed tells of an entry before its win.
    if (sale->ruled) {
        line::Record record{stores, id};
        line::store_missing_entries(stores, *sale, record, /*only_of_draw=*/false, after_chunk);
    }
    store_holders(stores, *sale, after_chunk);
    if (!sale->only_in_redis) return;

    bool redis_lost_it = false;
    stores.transact([&](Transaction& transaction) {
        auto locked = lock_sale(transaction, id);
        if (!locked || !locked->only_in_redis) return false;
        const auto after = inspect(stores.redis, locked->key_tag());
        if (after.history != history)
            throw std::runtime_error{"Redis restarted while its copy was being read"};
        redis_lost_it = !after.intact();
        if (redis_lost_it) {
            transaction.write({"seckill_loss", Sql{"state = 1"}}, statement(sql::hold_latest_loss));
        } else {
            locked->only_in_redis = false;
            update_sale(transaction, *locked);
        }
        return true;
    });
    if (!redis_lost_it) return;
    log::warn("recovery_hold", {{"sale", id}});
    throw OnHold{};
}

}  // namespace seckill::keeper
