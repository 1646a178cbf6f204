#include "keeper/lost_wins.hpp"

#include <algorithm>

#include "base/log.hpp"
#include "orders/intake.hpp"
#include "orders/rows.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

metrics::Counter overdue_orders{
    {"orders_overdue_total", "Wins that were stored from Redis, not from the queue."}};

}  // namespace

void report_if_lost(Stores& stores, const Claim& win) {
    if (holdings(stores.redis, locate(stores.redis, win.sale), {&win.buyer, 1}).front().order == win.order)
        return;
    stores.transact([&] {
        auto sale = lock_sale(stores.mysql, win.sale);
        if (!sale || !orders::find_stored(stores.mysql, {.id = win.order}).empty()) return false;
        log::warn_always("wins_lost", {{"sale", win.sale}, {"last_order", win.order}, {"buyer", win.buyer}});
        sale->needs_rebuild = true;
        update_sale(stores.mysql, *sale);
        return true;
    });
}

Search store_holders(Stores& stores, Place place,
                     const std::function<void(std::span<const Holder>)>& after_chunk,
                     const Shortcuts& shortcuts) {
    const auto overdue_before = current_time() - stores.policy.overdue;
    const auto is_overdue = [&](const Claim& win) { return time_of(win.order) < overdue_before; };
    const auto is_unknown = [&](const Holder& holder) {
        return !std::ranges::binary_search(shortcuts.stored, holder.order, std::greater{});
    };
    const auto is_on_its_way = [&](const Claim& win) { return time_of(win.order) >= shortcuts.won_before; };
    Search search;
    std::int64_t overdue = 0;
    scan_order_ids(stores.redis, place, Replicas::await, [&](auto holders) {
        std::vector<Holder> unknown;
        std::ranges::copy_if(holders, std::back_inserter(unknown), is_unknown);
        auto missing = claims_of(stores.redis, place, orders::without_row(stores.mysql, place.sale, unknown));
        for (const auto& win : missing) {
            if (is_on_its_way(win))
                search.oldest_left =
                    std::min<Instant>(search.oldest_left.value_or(Instant::max()), time_of(win.order));
        }
        std::erase_if(missing, is_on_its_way);
        const auto stored = orders::store_claims(stores, missing).accepted;
        search.stored = search.stored || !stored.empty();
        overdue += std::ranges::count_if(stored, is_overdue);
        stores.check_wanted();
        if (after_chunk) after_chunk(holders);
    });
    overdue_orders.add(overdue);
    if (overdue > 0) log::warn("overdue_orders_stored", {{"sale", place.sale}, {"orders", overdue}});
    return search;
}

}  // namespace seckill::keeper
