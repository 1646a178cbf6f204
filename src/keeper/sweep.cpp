#include "keeper/sweep.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "audit/audit.hpp"
#include "base/log.hpp"
#include "base/threads.hpp"
#include "hmdp/hand_edits.hpp"
#include "hmdp/wins.hpp"
#include "keeper/to_mysql.hpp"
#include "orders/census.hpp"
#include "orders/owed.hpp"
#include "orders/set_aside.hpp"
#include "sales/upkeep.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

metrics::Gauge outbox_backlog = metrics::backlog("outbox");
metrics::Gauge line_backlog = metrics::backlog("line");
metrics::Gauge unstored_orders = metrics::backlog("unstored");
metrics::Gauge oldest_unstored_seconds{
    {"oldest_unstored_order_age_seconds", "Age of the oldest win without a row."}};
metrics::Gauge owed_releases{{"owed_releases", "Freed units that are not on sale again yet."}};

}  // namespace

SaleWatch::~SaleWatch() {
    outbox_backlog = line_backlog = unstored_orders = oldest_unstored_seconds = owed_releases = 0;
}

void SaleWatch::sweep() {
    rebuilds_.clear();
    not_loaded_.clear();
    std::int64_t outbox_entries = 0;
    auto set_aside = orders::set_aside_units(stores_.mysql);
    agenda_.sweep([&](std::span<const Sale> sales) {
        std::vector<KeyTag> key_tags;
        for (const auto& sale : sales) key_tags.push_back(sale.key_tag());
        try_and_log("sales_not_listed", [&] { enlist(stores_.redis, key_tags); });
        const auto live = try_inspect(stores_.redis, key_tags);
        for (std::size_t at = 0; at < sales.size(); ++at) {
            stores_.check_wanted();
            bool in_step = false;
            if (const auto& figures = live[at]) {
                outbox_entries += figures->outbox;
                try_and_log("sale_not_kept",
                            [&] { in_step = examine(sales[at], *figures, set_aside[sales[at].id]); });
            }
            agenda_.note(sales[at], live[at], in_step);
        }
    });
    std::erase_if(seen_, [this](const auto& each) { return !agenda_.knows(each.first); });
    publish_figures(outbox_entries);
    take_up_sales_that_are_not_loaded();
    rebuild(stores_, rebuilds_);
}

std::chrono::milliseconds SaleWatch::pause() const {
    if (!not_loaded_.empty()) return std::chrono::milliseconds{50};
    return std::chrono::milliseconds{std::clamp<std::size_t>(2 * agenda_.examined(), 500, 3000)};
}

bool SaleWatch::examine(const Sale& sale, const LiveSale& live, std::int64_t units_set_aside) {
    // The two readings are of different moments, so this only says whether to look properly.
    const auto first_look = sales::compare_sale(stores_, sale, live).remedy;
    if (first_look == Remedy::rebuild && !live.loaded()) {
        not_loaded_.push_back(sale);
    } else if ((first_look == Remedy::none || first_look == Remedy::wait || mend(sale)) && live.loaded()) {
        follow(sale, live, units_set_aside);
    }
    return first_look == Remedy::none;
}

bool SaleWatch::mend(const Sale& sale) {
    const auto left = sales::bring_in_step(stores_, sale.id);
    if (left.remedy == Remedy::store_from_redis || left.remedy == Remedy::hold) {
        store_from_redis(stores_, sale.id);
    } else if (left.remedy == Remedy::rebuild) {
        order_rebuild(sale, left.reason);
    }
    return left.remedy == Remedy::none || left.remedy == Remedy::wait;
}

void SaleWatch::order_rebuild(const Sale& sale, std::string_view reason) {
    rebuilds_.push_back({.sale = sale.id, .reason = reason, .found_in = sale.generation});
}

/// After a restart of Redis those are all sales. Each sweep takes up only some, so that one which buyers then
/// ask for waits for few others. A gateway announces such a sale. Of the others, the newest is the likeliest
/// to be next.
void SaleWatch::take_up_sales_that_are_not_loaded() {
    constexpr std::size_t most_in_a_sweep = 200;
    if (not_loaded_.empty()) return;
    std::set<SaleId> active;
    for (const auto& [key_tag, token] : active_sales(stores_.redis).value_or(ActiveSales{}))
        active.insert(key_tag.sale);
    std::ranges::sort(not_loaded_, {},
                      [&](const Sale& sale) { return std::pair{active.contains(sale.id), sale.id}; });
    for (auto left = std::min(most_in_a_sweep, not_loaded_.size()); left > 0; --left) {
        stores_.check_wanted();
        try_and_log("sale_not_kept", [&] { mend(not_loaded_.back()); });
        not_loaded_.pop_back();
    }
}

void SaleWatch::follow(const Sale& sale, const LiveSale& live, std::int64_t units_set_aside) {
    const auto [entry, first_sight] = seen_.try_emplace(sale.id);
    auto& seen = entry->second;
    if (const std::pair figures{*live.stock + live.holders, live.stock == sale.stock};
        live.beside_hmdp && seen.figures != figures) {
        hmdp::review_hand_edits(stores_, sale.id);
        seen.figures = figures;
    }

    follow_line(sale, live, seen);

    const auto to_be_stored = sale.stock - units_set_aside;
    if (*live.stock >= to_be_stored) {
        seen.gap.reset();
        return;
    }
    seen.gap = follow_gap(seen.gap, to_be_stored, *live.stock);
    // A keeper that has just started does not know how old the gap is, so it asks the wins themselves.
    if (first_sight || stores_.environment.steady_now() - seen.gap->searched >= stores_.policy.overdue) {
        search(sale, live, *seen.gap, first_sight);
    }
    // An operator set Redis's stock to 0, so the difference from MySQL is not unstored orders.
    if (sale.closed_by_hand) seen.gap->units = 0;
}

void SaleWatch::follow_line(const Sale& sale, const LiveSale& live, Seen& seen) {
    auto& behind = seen.line_behind;
    if (behind && sale.line_changes >= behind->first) behind.reset();
    if (sale.line_changes >= live.line_changes) return;
    if (!behind) behind = {live.line_changes, live.line_changed};
    if (live.now - behind->second < stores_.policy.overdue) return;
    store_entries(stores_, sale, live);
    behind.reset();
}

SaleWatch::Gap SaleWatch::follow_gap(const std::optional<Gap>& before, std::int64_t mysql_stock,
                                     std::int64_t redis_stock) const {
    const auto now = stores_.environment.steady_now();
    Gap gap{.searched = now,
            .oldest_win = now,
            .stock_when_stored = redis_stock,
            .last_stock = mysql_stock,
            .units = mysql_stock - redis_stock};
    if (!before) return gap;
    gap.searched = before->searched;
    const auto freed = std::max<std::int64_t>(0, mysql_stock - before->last_stock);
    if (mysql_stock > before->stock_when_stored + freed) {
        gap.oldest_win = before->oldest_win;
        gap.stock_when_stored = before->stock_when_stored + freed;
    }
    return gap;
}

void SaleWatch::search(const Sale& sale, const LiveSale& live, Gap& gap, bool first_sight) {
    const auto overdue = stores_.policy.overdue;
    const bool stalled = stores_.environment.steady_now() - gap.oldest_win >= overdue;
    // Storing the wins that a working writer is about to store would make redeliveries of all its batches.
    // An id tells only the second of its win.
    const auto won_before = first_sight ? live.now - overdue - std::chrono::seconds{1}
                            : stalled   ? Instant::max()
                                        : live.now - overdue / 10;
    // Entries first, so that the feed tells of an entry before its win.
    if (stalled && sale.line_changes < live.line_changes) store_entries(stores_, sale, live);
    // Reading an id off the index costs MySQL a small part of looking it up. These fit in 8 MiB.
    constexpr std::size_t most_ids = 1'000'000;
    const auto stored = orders::newest_order_ids(stores_.mysql, sale.id, most_ids);
    const auto found = store_holders(stores_, sale, nullptr, {.stored = stored, .won_before = won_before});
    gap.searched = stores_.environment.steady_now();
    if (first_sight && found.oldest_left) {
        const auto age =
            std::max<Clock::duration>(live.now - *found.oldest_left - std::chrono::seconds{1}, {});
        gap.oldest_win = gap.searched = stores_.environment.steady_now() - age;
    }
    if (first_sight || found.stored || found.oldest_left || stores_.mysql.on_hold()) return;

    if (live.beside_hmdp && !stores_.policy.beside_hmdp && stalled) {
        if (const auto obstacle = hmdp::why_wins_may_arrive(stores_, sale.key_tag())) {
            log::warn("wins_of_hmdp_kept", {{"sale", sale.id}, {"cause", *obstacle}});
        } else {
            order_rebuild(sale, "wins through the Java app never arrived");
            rebuilds_.back().settle = true;
        }
    } else if (const auto audit = audit::audit_sale(stores_, sale.id); audit && audit->mendable > 0) {
        order_rebuild(sale, "Redis holds units that no order has");
    }
}

void SaleWatch::publish_figures(std::int64_t outbox_entries) {
    auto owed = orders::owed_units(stores_.mysql);
    std::int64_t unstored = 0;
    Clock::duration oldest{};
    for (const auto& [sale, seen] : seen_) {
        if (!seen.gap || seen.gap->units <= owed[sale]) continue;
        unstored += seen.gap->units - owed[sale];
        oldest = std::max(oldest, stores_.environment.steady_now() - seen.gap->oldest_win);
    }
    std::int64_t owed_in_all = 0;
    for (const auto& [sale, units] : owed) owed_in_all += units;

    outbox_backlog = outbox_entries;
    line_backlog = agenda_.waiting_entries();
    unstored_orders = unstored;
    oldest_unstored_seconds = std::chrono::floor<std::chrono::seconds>(oldest).count();
    owed_releases = owed_in_all;
}

}  // namespace seckill::keeper
