#include "reconcile/rebuild.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <vector>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "hmdp/hand_edits.hpp"
#include "orders/census.hpp"
#include "orders/release.hpp"
#include "orders/set_aside.hpp"
#include "reconcile/audit.hpp"
#include "reconcile/closed_sale.hpp"
#include "reconcile/lost_wins.hpp"
#include "sales/edit.hpp"
#include "sales/upkeep.hpp"
#include "store/journal.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::reconcile {
namespace {

metrics::Counter rebuilds{{"rebuilds_total", "Sales that were rebuilt in Redis from MySQL."}};

class Rebuild {
public:
    explicit Rebuild(Stores& stores) : stores_{stores} {}

    std::vector<BuyerId> run(std::span<const RebuildOrder> orders) {
        for (const auto& order : orders) {
            survives(order.sale, [&] { close(order); });
        }
        for_each_closed(&Rebuild::save_holders);
        if (wins_may_be_unknown_) await_queue();
        for_each_closed(&Rebuild::reload);
        if (failure_) std::rethrow_exception(failure_);
        return given_up_;
    }

private:
    void close(const RebuildOrder& order) {
        require_whole(stores_);
        if (stores_.on_hold)
            throw WentBack{"no sale is rebuilt while MySQL may lack orders; see `seckill recover`"};
        hmdp::review_hand_edits(stores_, order.sale);
        const auto live = inspect(stores_.redis, order.sale);
        const auto sale = find_sale(stores_.mysql, order.sale);
        if (!sale || sale->retired) return;
        const bool intact = live.consistent() && live.generation == sale->generation &&
                            !sale->needs_rebuild && *live.stock <= sale->stock;
        wins_may_be_unknown_ = wins_may_be_unknown_ || !intact || order.settle;
        plans_[order.sale] = {order, live.generation};
        log::warn("rebuild_started", {{"sale", order.sale}, {"reason", order.reason}});
        rebuilds.add();
        closed_.emplace_back(stores_.redis, order.sale, stores_.policy.beside_hmdp);
    }

    void for_each_closed(void (Rebuild::*step)(ClosedSale&)) {
        std::erase_if(closed_,
                      [&](ClosedSale& sale) { return !survives(sale.id(), [&] { (this->*step)(sale); }); });
    }

    /// One sale's failure must not keep the others closed. A sale that was overtaken is the other rebuild's
    /// business.
    bool survives(SaleId sale, const std::function<void()>& step) {
        stores_.check_wanted();
        try {
            step();
            return true;
        } catch (const Overtaken& overtaken) {
            log::warn("rebuild_overtaken", {{"sale", sale}, {"cause", overtaken.what()}});
        } catch (const std::exception&) {
            failure_ = std::current_exception();
        }
        return false;
    }

    void save_holders(ClosedSale& sale) {
        correct_stock(sale.id(), std::nullopt);  // One that is too low in MySQL would reject true winners.
        store_holders(stores_, sale.id(), [&](std::span<const Holder> holders) {
            stores_.check_wanted();
            if (stores_.policy.beside_hmdp)
                hmdp::forget_holders(stores_.redis, sale.id(), sale.mark(), holders);
            sale.touch();
        });
        if (const auto stock = plans_.at(sale.id()).order.stock) correct_stock(sale.id(), stock);
    }

    /// Makes MySQL's stock what the total and the live orders leave. The total gives way to `wanted`, and to
    /// rows that were added by hand: a stock is never negative.
    void correct_stock(SaleId id, std::optional<std::int64_t> wanted) {
        stores_.transact([&] {
            auto sale = lock_sale(stores_.mysql, id);
            if (!sale) return false;
            const auto live = count_live(stores_.mysql, id);
            const auto stock = wanted.value_or(std::max<std::int64_t>(sale->total - live, 0));
            add_to_stock(stores_.mysql, {&id, 1}, stock - sale->stock);
            if (wanted || live + stock != sale->total) {
                log::warn("total_changed", {{"sale", id}, {"from", sale->total}, {"to", live + stock}});
                sale->total = live + stock;
                sale->closed_by_hand = sale->closed_by_hand && !wanted;
                update_sale(stores_.mysql, *sale);
            }
            return true;
        });
    }

    /// Gives wins that Redis forgot some time to arrive. Nothing proves that they all have, so one that comes
    /// later asks for another rebuild.
    void await_queue() {
        constexpr std::chrono::milliseconds glance{500};
        auto before = unsold_when_quiet();
        for (int round = 0; round < 10 && sleep_unless_stopped({}, glance); ++round) {
            const auto after = unsold_when_quiet();
            if (after && after == before) return;
            before = after;
            for_each_closed(&Rebuild::touch);
        }
    }

    /// MySQL's stock of the closed sales; nothing while wins are seen on their way.
    std::optional<std::int64_t> unsold_when_quiet() {
        bool quiet = false;
        try_and_log("queue_not_seen", [&] { quiet = stores_.queues.orders().messages == 0; });
        std::vector<SaleId> ids;
        ids.reserve(closed_.size());
        for (const auto& sale : closed_) ids.push_back(sale.id());
        const auto sales = find_sales(stores_.mysql, ids);
        for (const auto& live : try_inspect(stores_.redis, sales)) quiet = quiet && live && live->outbox == 0;
        std::int64_t unsold = 0;
        for (const auto& sale : sales) unsold += sale.stock;
        return quiet ? std::optional{unsold} : std::nullopt;
    }

    void touch(ClosedSale& sale) { sale.touch(); }

    void reload(ClosedSale& closed) {
        const bool settle = plans_.at(closed.id()).order.settle;
        if (settle) list_holders_without_row(closed.id());
        closed.clear(/*keep_holders=*/stores_.policy.beside_hmdp && !settle);
        const auto generation = next_generation(closed.id());
        std::optional<Sale> sale;
        std::int64_t buyers = 0;
        stores_.mysql.snapshot([&] {
            sale = find_sale(stores_.mysql, closed.id());
            orders::for_orders_of_sale(stores_.mysql, closed.id(),
                                       [&](auto page) { buyers += fill(closed, page); });
            if (stores_.policy.beside_hmdp) buyers = hmdp::count_holders(stores_.mysql, closed.id());
            for (const auto& claim : orders::all_set_aside(stores_.mysql, closed.id())) {
                const Holder holder{claim.buyer, claim.order};
                closed.fill({&holder, 1});
                ++buyers;
                if (sale) --sale->stock;
            }
        });
        // Under the lock, so that a pause or an edit that came after the snapshot is not undone.
        stores_.transact([&] {
            auto latest = lock_sale(stores_.mysql, closed.id());
            if (!sale || !latest || latest->retired) {
                remove_from_redis(stores_.redis, closed.id());
                return false;
            }
            sale->terms = latest->terms;
            sale->edit_number = latest->edit_number;
            sale->generation = generation;
            if (latest->closed_by_hand) sale->stock = 0;
            closed.reopen(*sale, buyers);
            return false;
        });
        log::info("rebuild_finished",
                  {{"sale", closed.id()}, {"generation", generation}, {"holders", buyers}});
    }

    /// From here on, storing one of the old generation's wins asks for another rebuild.
    std::int64_t next_generation(SaleId id) {
        std::int64_t generation = 0;
        stores_.transact([&] {
            auto sale = lock_sale(stores_.mysql, id);
            if (!sale) return false;
            generation = sale->generation =
                std::max({sale->generation, plans_.at(id).generation_in_redis, std::int64_t{1}}) + 1;
            sale->needs_rebuild = false;
            if (sale->closed_by_hand && !stores_.policy.beside_hmdp) {
                // Without the Java app, a pause is what keeps a sale closed.
                sale->closed_by_hand = false;
                sale->terms.paused = true;
                update_terms(stores_.mysql, *sale, pause_edit(true).fields);
            }
            update_sale(stores_.mysql, *sale);
            return true;
        });
        return generation;
    }

    std::int64_t fill(ClosedSale& closed, std::span<const orders::Brief> page) {
        stores_.check_wanted();
        std::vector<Holder> live;
        std::vector<Holder> ended;
        for (const auto& order : page)
            (is_live(order.state) ? live : ended).push_back({order.buyer, order.id});
        closed.fill(live);
        if (stores_.policy.beside_hmdp)
            hmdp::keep_as_holders(stores_.redis, closed.id(), closed.mark(), ended);
        return std::ssize(live);
    }

    void list_holders_without_row(SaleId sale) {
        scan_holders(stores_.redis, sale, [&](std::span<const BuyerId> buyers) {
            std::set<BuyerId> lost(buyers.begin(), buyers.end());
            for (const auto& order : orders::orders_of_buyers(stores_.mysql, sale, buyers))
                lost.erase(order.buyer);
            for (const auto buyer : lost)
                log::warn_always("win_given_up", {{"sale", sale}, {"buyer", buyer}});
            given_up_.insert(given_up_.end(), lost.begin(), lost.end());
        });
    }

    struct Plan {
        RebuildOrder order;
        /// It is ahead of MySQL's after MySQL went back.
        std::int64_t generation_in_redis = 0;
    };

    Stores& stores_;
    std::map<SaleId, Plan> plans_;
    std::vector<BuyerId> given_up_;
    std::vector<ClosedSale> closed_;
    bool wins_may_be_unknown_ = false;
    std::exception_ptr failure_;
};

/// If a keeper took the rebuild over, lets it finish for as long as it shows signs of life.
void await_other_rebuild(Stores& stores, SaleId id) {
    constexpr std::chrono::milliseconds glance{100};
    for (std::chrono::milliseconds waited{}; waited < std::chrono::minutes{2}; waited += glance) {
        const auto live = inspect(stores.redis, id);
        if (!live.closed || live.now - *live.closed > std::chrono::seconds{10}) return;
        sleep_unless_stopped({}, glance);
        stores.check_wanted();
    }
}

}  // namespace

std::vector<BuyerId> rebuild(Stores& stores, std::span<const RebuildOrder> orders) {
    return Rebuild{stores}.run(orders);
}

Answer<Repair> repair(Stores& stores, RebuildOrder order) {
    const auto sale = stores.decide([&] { return sales::lock_unretired_sale(stores, order.sale); });
    if (!sale) return tl::unexpected{sale.error()};
    order.reason = "a repair was asked for";
    const auto given_up = rebuild(stores, {&order, 1});
    await_other_rebuild(stores, order.sale);
    sales::bring_in_step(stores, order.sale);
    orders::apply_owed_releases(stores, order.sale);
    return audit(stores, order.sale).map([&](const Audit& found) { return Repair{found, given_up}; });
}

}  // namespace seckill::reconcile
