#include "roles/sale_watch.hpp"

#include <algorithm>
#include <utility>

#include "base/threads.hpp"
#include "orders/census.hpp"
#include "orders/owed.hpp"
#include "reconcile/audit.hpp"
#include "reconcile/lost_wins.hpp"
#include "sales/diagnosis.hpp"
#include "sales/upkeep.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::roles {
namespace {

metrics::Gauge outbox_backlog = metrics::backlog("outbox");
metrics::Gauge unstored_orders = metrics::backlog("unstored");
metrics::Gauge oldest_unstored_seconds{
    {"oldest_unstored_order_age_seconds", "Age of the oldest win without a row."}};
metrics::Gauge owed_releases{{"owed_releases", "Freed units that are not on sale again yet."}};

}  // namespace

SaleWatch::~SaleWatch() {
    outbox_backlog = unstored_orders = oldest_unstored_seconds = owed_releases = 0;
}

void SaleWatch::sweep(const std::stop_token& stop) {
    // A sweep that fails halfway must not restart the gaps' clocks.
    gaps_.merge(earlier_gaps_);
    earlier_gaps_ = std::exchange(gaps_, {});
    rebuilds_.clear();
    sales_seen_ = 0;
    std::int64_t outbox_entries = 0;
    for_unretired_sales(stores_.mysql, [&](std::span<const Sale> sales) {
        sales_seen_ += std::ssize(sales);
        std::vector<SaleId> ids;
        for (const auto& sale : sales) ids.push_back(sale.id);
        try_and_log("sales_not_listed", [&] { enlist(stores_.redis, ids); });
        const auto live = try_inspect(stores_.redis, sales);
        for (std::size_t at = 0; at < sales.size() && !stop.stop_requested(); ++at) {
            if (!live[at]) continue;
            outbox_entries += live[at]->outbox;
            try_and_log("sale_not_kept", [&] { examine(sales[at], *live[at], stop); });
        }
    });
    earlier_gaps_.clear();
    publish_figures(outbox_entries);
    std::ranges::reverse(rebuilds_);  // The newest sale is the likeliest to have a crowd.
    reconcile::rebuild(stores_, rebuilds_, stop);
}

std::chrono::milliseconds SaleWatch::pause() const {
    return std::chrono::milliseconds{std::clamp<std::int64_t>(2 * sales_seen_, 500, 3000)};
}

void SaleWatch::examine(const Sale& sale, const LiveSale& live, const std::stop_token& stop) {
    // The two readings are of different moments, so this only says whether to look properly.
    if (sales::diagnose(sale, live, stores_.policy).remedy != sales::Remedy::none) {
        if (const auto reason = sales::bring_in_step(stores_, sale.id)) {
            rebuilds_.push_back({sale.id, *reason});
            return;
        }
    }
    if (!live.loaded() || *live.stock >= sale.stock) return;
    auto& gap = gaps_[sale.id] = follow_gap(sale, *live.stock);
    if (Clock::now() - gap.searched < stores_.policy.overdue) return;
    close_gap(sale, live, gap, stop);
    gap.searched = Clock::now();
}

SaleWatch::Gap SaleWatch::follow_gap(const Sale& sale, std::int64_t redis_stock) const {
    const auto now = Clock::now();
    Gap gap{.searched = now,
            .mark_time = now,
            .mark_stock = redis_stock,
            .last_stock = sale.stock,
            .units = sale.stock - redis_stock};
    const auto earlier = earlier_gaps_.find(sale.id);
    if (earlier == earlier_gaps_.end()) return gap;

    const auto& before = earlier->second;
    gap.searched = before.searched;
    const auto freed = std::max<std::int64_t>(0, sale.stock - before.last_stock);
    if (sale.stock > before.mark_stock + freed) {
        gap.mark_time = before.mark_time;
        gap.mark_stock = before.mark_stock + freed;
    }
    return gap;
}

void SaleWatch::close_gap(const Sale& sale, const LiveSale& live, const Gap& gap,
                          const std::stop_token& stop) {
    const bool stalled = Clock::now() - gap.mark_time >= stores_.policy.overdue;
    // Storing the wins that a working writer is about to store would make redeliveries of all its batches.
    const auto won_before = stalled ? Instant::max() : live.now - stores_.policy.overdue / 10;
    // Reading an id off the index costs MySQL a small part of looking it up. These fit in 8 MiB.
    constexpr std::size_t most_ids = 1'000'000;
    const auto stored = orders::newest_order_ids(stores_.mysql, sale.id, most_ids);
    const auto check_stop = [&](auto) {
        if (stop.stop_requested()) throw std::runtime_error{"the keeper was stopped"};
    };
    if (reconcile::store_holders(stores_, sale.id, check_stop, {.stored = stored, .won_before = won_before}))
        return;

    if (live.beside_hmdp && !stores_.policy.beside_hmdp && stalled) {
        rebuilds_.push_back({sale.id, "wins through the Java app never arrived"});
    } else if (const auto audit = reconcile::audit(stores_, sale.id); audit && !audit->balanced()) {
        rebuilds_.push_back({sale.id, "Redis holds units that no order has"});
    }
}

void SaleWatch::publish_figures(std::int64_t outbox_entries) {
    auto owed = orders::owed_units(stores_.mysql);
    std::int64_t unstored = 0;
    Clock::duration oldest{};
    for (const auto& [sale, gap] : gaps_) {
        if (gap.units <= owed[sale]) continue;
        unstored += gap.units - owed[sale];
        oldest = std::max(oldest, Clock::now() - gap.mark_time);
    }
    std::int64_t owed_in_all = 0;
    for (const auto& [sale, units] : owed) owed_in_all += units;

    outbox_backlog = outbox_entries;
    unstored_orders = unstored;
    oldest_unstored_seconds = std::chrono::floor<std::chrono::seconds>(oldest).count();
    owed_releases = owed_in_all;
}

}  // namespace seckill::roles
