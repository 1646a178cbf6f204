#include "reconcile/rebuild.hpp"

#include <algorithm>
#include <exception>
#include <vector>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "orders/census.hpp"
#include "orders/release.hpp"
#include "reconcile/audit.hpp"
#include "reconcile/closed_sale.hpp"
#include "reconcile/lost_wins.hpp"
#include "sales/edit.hpp"
#include "sales/upkeep.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::reconcile {
namespace {

metrics::Counter rebuilds{{"rebuilds_total", "Sales that were rebuilt in Redis from MySQL."}};

class Rebuild {
public:
    Rebuild(Stores& stores, std::stop_token stop) : stores_{stores}, stop_{std::move(stop)} {}

    void run(std::span<const RebuildOrder> orders) {
        for (const auto& order : orders) {
            survives(order.sale, [&] { close(order); });
        }
        for_each_closed(&Rebuild::save_holders);
        if (wins_may_be_unknown_) await_queue();
        for_each_closed(&Rebuild::reload);
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    void close(const RebuildOrder& order) {
        const auto live = inspect(stores_.redis, order.sale);
        const auto sale = find_sale(stores_.mysql, order.sale);
        if (!sale || sale->retired) return;
        const bool intact = live.consistent() && live.generation == sale->generation &&
                            !sale->needs_rebuild && *live.stock <= sale->stock;
        wins_may_be_unknown_ = wins_may_be_unknown_ || !intact;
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
        check_stop();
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
        // A stock that is too low in MySQL would reject true winners.
        stores_.mysql.transact([&] {
            const auto locked = lock_sale(stores_.mysql, sale.id());
            if (!locked) return false;
            const auto unsold = locked->total - count_live(stores_.mysql, sale.id());
            // If rows were added by hand it may be negative, so that ending one of them sells nothing.
            add_to_stock(stores_.mysql, {&locked->id, 1}, unsold - locked->stock);
            return true;
        });
        store_holders(stores_, sale.id(), [&](std::span<const Holder> holders) {
            check_stop();
            if (stores_.policy.beside_hmdp)
                hmdp::forget_holders(stores_.redis, sale.id(), sale.mark(), holders);
            sale.touch();
        });
    }

    /// Gives wins that Redis forgot some time to arrive. Nothing proves that they all have, so one that comes
    /// later asks for another rebuild.
    void await_queue() {
        constexpr std::chrono::milliseconds glance{500};
        auto before = unsold_when_quiet();
        for (int round = 0; round < 10 && sleep_unless_stopped(stop_, glance); ++round) {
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
        closed.clear();
        const auto generation = next_generation(closed.id());
        std::optional<Sale> sale;
        std::int64_t buyers = 0;
        stores_.mysql.snapshot([&] {
            sale = find_sale(stores_.mysql, closed.id());
            orders::for_orders_of_sale(stores_.mysql, closed.id(),
                                       [&](auto page) { buyers += fill(closed, page); });
            if (stores_.policy.beside_hmdp) buyers = hmdp::count_holders(stores_.mysql, closed.id());
        });
        // Under the lock, so that a pause or an edit that came after the snapshot is not undone.
        stores_.mysql.transact([&] {
            auto latest = lock_sale(stores_.mysql, closed.id());
            if (!sale || !latest || latest->retired) {
                remove_from_redis(stores_.redis, closed.id());
                return false;
            }
            sale->terms = latest->terms;
            sale->edit_number = latest->edit_number;
            sale->generation = generation;
            closed.reopen(*sale, buyers);
            return false;
        });
        log::info("rebuild_finished",
                  {{"sale", closed.id()}, {"generation", generation}, {"holders", buyers}});
    }

    /// From here on, storing one of the old generation's wins asks for another rebuild.
    std::int64_t next_generation(SaleId id) {
        std::int64_t generation = 0;
        stores_.mysql.transact([&] {
            auto sale = lock_sale(stores_.mysql, id);
            if (!sale) return false;
            generation = sale->generation = std::max<std::int64_t>(sale->generation, 1) + 1;
            sale->needs_rebuild = false;
            update_sale(stores_.mysql, *sale);
            return true;
        });
        return generation;
    }

    std::int64_t fill(ClosedSale& closed, std::span<const orders::Brief> page) {
        check_stop();
        std::vector<Holder> live;
        std::vector<Holder> ended;
        for (const auto& order : page)
            (is_live(order.state) ? live : ended).push_back({order.buyer, order.id});
        closed.fill(live);
        if (stores_.policy.beside_hmdp)
            hmdp::keep_as_holders(stores_.redis, closed.id(), closed.mark(), ended);
        return std::ssize(live);
    }

    void check_stop() const {
        if (stop_.stop_requested()) throw std::runtime_error{"the rebuild was stopped"};
    }

    Stores& stores_;
    std::stop_token stop_;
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
    }
}

}  // namespace

void rebuild(Stores& stores, std::span<const RebuildOrder> orders, const std::stop_token& stop) {
    Rebuild{stores, stop}.run(orders);
}

Answer<Audit> repair(Stores& stores, SaleId id) {
    const auto sale = stores.mysql.decide([&] { return sales::lock_unretired_sale(stores, id); });
    if (!sale) return tl::unexpected{sale.error()};
    const RebuildOrder order{.sale = id, .reason = "a repair was asked for"};
    rebuild(stores, {&order, 1});
    await_other_rebuild(stores, id);
    sales::bring_in_step(stores, id);
    orders::apply_owed_releases(stores, id);
    return audit(stores, id);
}

}  // namespace seckill::reconcile
