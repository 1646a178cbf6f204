#include "keeper/rebuild.hpp"

#include <algorithm>
#include <exception>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "audit/audit.hpp"
#include "base/log.hpp"
#include "base/threads.hpp"
#include "hmdp/beside.hpp"
#include "hmdp/hand_edits.hpp"
#include "hmdp/wins.hpp"
#include "journal/sale_writes.hpp"
#include "keeper/to_mysql.hpp"
#include "keeper/to_redis.hpp"
#include "orders/census.hpp"
#include "orders/release.hpp"
#include "orders/takings.hpp"
#include "sales/actions.hpp"
#include "sales/edit.hpp"
#include "sales/upkeep.hpp"
#include "store/redis/campaign.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

metrics::Counter rebuilds{{"rebuilds_total", "Sales that were rebuilt in Redis from MySQL."}};

class Rebuild {
public:
    explicit Rebuild(Stores& stores) : stores_{stores} {}

    void run(std::span<const RebuildOrder> orders) {
        constexpr std::size_t most_urgent = 16;
        const auto first = orders.first(std::min(most_urgent, orders.size()));
        run_together(first);
        run_together(orders.subspan(first.size()));
        if (failure_) std::rethrow_exception(failure_);
    }

    /// The sale's order, without its `stock` and its `settle` if those are done.
    [[nodiscard]] const RebuildOrder& left_to_do(SaleId sale) const { return orders_.at(sale); }
    /// The holders without a row that a settling found.
    [[nodiscard]] const std::vector<BuyerId>& given_up() const { return given_up_; }
    /// Why a settling gave nothing up, if the Java app's wins may still arrive.
    [[nodiscard]] const std::optional<std::string>& obstacle() const { return obstacle_; }

private:
    /// One sale, or all those of a campaign whose record is made anew.
    struct Scope {
        std::vector<Refill> sales;
        CampaignRecord record = CampaignRecord::none;
        std::function<void(std::span<Refill>)> while_closed;
    };

    /// These share one wait for the queue.
    void run_together(std::span<const RebuildOrder> orders) {
        const Records::SameHistory same_history{stores_.mysql};
        for (const auto& order : orders) orders_[order.sale] = order;
        for (const auto& order : orders) survives(order.sale, [&] { close_scope(order); });
        for_each_scope([this](Scope& scope) {
            for (auto& sale : scope.sales) save_what_redis_knows(sale.closed);
        });
        if (std::exchange(wins_may_be_unknown_, false)) await_queue();
        for_each_scope([this](Scope& scope) {
            for (auto& sale : scope.sales) {
                if (orders_[sale.closed.id()].settle) give_up_lost_wins(sale);
            }
            if (scope.while_closed) scope.while_closed(scope.sales);
            refill(stores_, scope.sales, scope.record);
            for (const auto& sale : scope.sales) orders_[sale.closed.id()].settle = false;
        });
        scopes_.clear();
    }

    void close_scope(const RebuildOrder& order) {
        hmdp::review_hand_edits(stores_, order.sale);
        const auto asked = find_sale(stores_.mysql, order.sale);
        if (stores_.mysql.on_hold()) throw OnHold{};
        if (!asked || asked->retired || closed_ids_.contains(asked->id) || has_lapsed(order, *asked)) return;

        Scope scope{.record = what_becomes_of_campaign(order, *asked), .while_closed = order.while_closed};
        if (scope.record == CampaignRecord::cleared) {
            close_rest_of_campaign(scope, *asked);
            if (scope.sales.empty()) return;
            scope.sales.front().closed.clear_campaign();
            close_rest_of_campaign(scope, *asked);  // A sale that has just joined could sell until now.
        } else {
            close(scope, *asked, asked->id);
        }
        scopes_.push_back(std::move(scope));
    }

    /// The other sales of a campaign sell on, unless its record is in doubt. Whatever MySQL asks a rebuild
    /// for may concern them too.
    CampaignRecord what_becomes_of_campaign(const RebuildOrder& order, const Sale& sale) {
        if (!sale.terms.campaign) return CampaignRecord::none;
        const auto sales = sales_of_campaign(stores_.mysql, *sale.terms.campaign);
        const bool is_in_doubt =
            order.while_closed || sale.needs_rebuild != RebuildCause::none || sales.empty() ||
            !campaign_record_is_sound(stores_.redis, sales, inspect(stores_.redis, sale.key_tag()).history);
        return is_in_doubt ? CampaignRecord::cleared : CampaignRecord::kept;
    }

    void close_rest_of_campaign(Scope& scope, const Sale& asked) {
        for (const auto& sale : sales_of_campaign(stores_.mysql, asked.terms.campaign.value())) {
            const auto is_this = [&](const Refill& each) { return each.closed.id() == sale.id; };
            if (!sale.retired && std::ranges::none_of(scope.sales, is_this)) close(scope, sale, asked.id);
        }
    }

    void close(Scope& scope, const Sale& sale, SaleId asked) {
        closed_ids_.insert(sale.id);
        // If this rebuild is cut short, a sale that never had keys would look like one that has lost them.
        if (sale.generation == 0) sales::bring_in_step(stores_, sale.id);
        const auto live = inspect(stores_.redis, sale.key_tag());
        if (has_been_replaced(sale, live))
            throw std::runtime_error{std::string{sales::compare_sale(stores_, sale, live).reason}};
        const auto& order = orders_[sale.id];
        wins_may_be_unknown_ =
            wins_may_be_unknown_ || order.settle || !redis_has_all_that_is_unstored(sale, live);
        log::warn(
            "rebuild_started",
            {{"sale", sale.id},
             {"reason", !order.reason.empty() ? std::string{order.reason}
                                              : fmt::format("sale {} of its campaign is rebuilt", asked)}});
        rebuilds.add();
        const bool beside_hmdp = hmdp::sells(sale, stores_.policy);
        const bool unannounced = !beside_hmdp && has_holders_we_did_not_admit(live);
        if (unannounced) hmdp::note_unannounced_sale(stores_.redis, sale.id);
        scope.sales.push_back(
            {{stores_.redis, sale.key_tag(), beside_hmdp, stores_.environment.random_hex(16), live.history},
             live,
             beside_hmdp});
        if (!sale.ruled && (unannounced || live.beside_hmdp)) stay_beside_hmdp_if_needed(scope.sales.back());
    }

    bool has_lapsed(const RebuildOrder& order, const Sale& sale) {
        return order.found_in && (order.found_in != sale.generation ||
                                  is_being_rebuilt(inspect(stores_.redis, sale.key_tag())));
    }

    void for_each_scope(const std::function<void(Scope&)>& step) {
        std::erase_if(scopes_, [&](Scope& scope) {
            return !survives(scope.sales.front().closed.id(), [&] { step(scope); });
        });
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

    void save_what_redis_knows(ClosedSale& closed) {
        correct_stock(closed.id(), std::nullopt);  // One that is too low in MySQL would reject true winners.
        store_from_redis(stores_, closed.id(), [&] { closed.touch(); });
        if (auto& stock = orders_[closed.id()].stock) correct_stock(closed.id(), std::exchange(stock, {}));
    }

    /// Makes MySQL's stock what the total and the live orders leave. The total gives way to `wanted`, and to
    /// rows that were added by hand: a stock is never negative.
    void correct_stock(SaleId id, std::optional<std::int64_t> wanted) {
        stores_.transact([&](Transaction& transaction) {
            auto sale = lock_sale(transaction, id);
            if (!sale) return false;
            const auto live = count_live(transaction, *sale);
            const auto stock = wanted.value_or(std::max<std::int64_t>(sale->total - live, 0));
            add_to_stock(transaction, {&id, 1}, stock - sale->stock);
            if (wanted || live + stock != sale->total) {
                log::warn("total_changed", {{"sale", id}, {"from", sale->total}, {"to", live + stock}});
                sale->total = live + stock;
                sale->closed_by_hand = sale->closed_by_hand && !wanted;
                update_sale(transaction, *sale);
            }
            return true;
        });
    }

    /// Gives wins that Redis forgot some time to arrive. Nothing proves that they all have, so one that comes
    /// later asks for another rebuild.
    void await_queue() {
        constexpr std::chrono::milliseconds glance{500};
        auto before = progress_when_quiet();
        for (int round = 0; round < 10; ++round) {
            stores_.environment.sleep(glance);
            const auto after = progress_when_quiet();
            if (after && after == before) return;
            before = after;
            for_each_scope([](Scope& scope) {
                for (auto& sale : scope.sales) sale.closed.touch();
            });
        }
    }

    /// A figure that changes whenever MySQL stores something of the closed sales; nothing while wins are seen
    /// on their way.
    std::optional<std::int64_t> progress_when_quiet() {
        bool quiet = false;
        try_and_log("queue_not_seen", [&] { quiet = stores_.queues.orders().messages == 0; });
        std::vector<SaleId> ids;
        for (const auto& scope : scopes_) {
            for (const auto& sale : scope.sales) ids.push_back(sale.closed.id());
        }
        const auto sales = find_sales(stores_.mysql, ids);
        for (const auto& live : try_inspect(stores_.redis, sales)) quiet = quiet && live && live->outbox == 0;
        std::int64_t unsold = 0;
        for (const auto& sale : sales) unsold += sale.stock - sale.line_changes;
        return quiet ? std::optional{unsold} : std::nullopt;
    }

    /// Without `shop.shared` too, the Java app may have wins on their way. While it has, the sale is treated
    /// as one that it sells.
    void stay_beside_hmdp_if_needed(Refill& sale) {
        if (sale.closed.beside_hmdp() || hmdp::unstored_winners(stores_, sale.closed.key_tag()).empty())
            return;
        sale.closed.keep_beside_hmdp();
        sale.keeps_wins_of_hmdp = true;
    }

    /// The sale is closed, so the Java app takes no more. What its queues do not hold now, it has lost.
    void give_up_lost_wins(Refill& sale) {
        const auto id = sale.closed.id();
        sale.closed.touch();
        const auto obstacle = hmdp::why_wins_may_arrive(stores_, sale.closed.key_tag());
        sale.closed.touch();
        lock_and_let_go(id);  // Its consumer holds that lock while it stores an order.
        const auto winners = hmdp::unstored_winners(stores_, sale.closed.key_tag());
        if (obstacle && !winners.empty()) {
            obstacle_ = obstacle;
            return;
        }
        sale.keeps_wins_of_hmdp = false;
        for (const auto buyer : winners) log::error("win_given_up", {{"sale", id}, {"buyer", buyer}});
        given_up_.insert(given_up_.end(), winners.begin(), winners.end());
    }

    void lock_and_let_go(SaleId id) {
        stores_.transact([&](Transaction& transaction) {
            lock_sales(transaction, {id});
            return false;
        });
    }

    Stores& stores_;
    std::map<SaleId, RebuildOrder> orders_;
    std::set<SaleId> closed_ids_;
    std::vector<BuyerId> given_up_;
    std::optional<std::string> obstacle_;
    std::vector<Scope> scopes_;
    bool wins_may_be_unknown_ = false;
    std::exception_ptr failure_;
};

/// If a keeper took the rebuild over, lets it finish for as long as it shows signs of life.
void await_other_rebuild(Stores& stores, KeyTag key_tag) {
    constexpr std::chrono::milliseconds glance{100};
    for (std::chrono::milliseconds waited{}; waited < std::chrono::minutes{2}; waited += glance) {
        const auto live = inspect(stores.redis, key_tag);
        if (!live.closed || live.now - *live.closed > std::chrono::seconds{10}) return;
        stores.environment.sleep(glance);
        stores.check_wanted();
    }
}

[[noreturn]] void refuse_to_settle(std::string_view obstacle) {
    throw std::runtime_error{
        fmt::format("no win was given up, because hmdp may still store it: {}", obstacle)};
}

/// A rebuild that takes over knows nothing of the stock or the settling that a person asked for. Returns the
/// buyers whose wins were given up.
std::vector<BuyerId> carry_out(Stores& stores, RebuildOrder order, KeyTag key_tag) {
    constexpr int most_tries = 3;
    std::set<BuyerId> given_up;
    for (int tries = 0; tries < most_tries; ++tries) {
        Rebuild rebuild{stores};
        rebuild.run({&order, 1});
        await_other_rebuild(stores, key_tag);
        if (rebuild.obstacle()) refuse_to_settle(*rebuild.obstacle());
        given_up.insert(rebuild.given_up().begin(), rebuild.given_up().end());
        order = rebuild.left_to_do(order.sale);
        if (!order.stock && !order.settle) return {given_up.begin(), given_up.end()};
    }
    throw Overtaken{fmt::format("other rebuilds of sale {} keep taking over; try again", order.sale)};
}

Answer<Repair> audited(Stores& stores, SaleId sale, const std::vector<BuyerId>& given_up) {
    return audit::audit_sale(stores, sale).map([&](const audit::Audit& found) {
        return Repair{found, given_up};
    });
}

}  // namespace

void rebuild(Stores& stores, std::span<const RebuildOrder> orders) {
    Rebuild{stores}.run(orders);
}

Answer<Repair> repair(Stores& stores, RebuildOrder order, std::string_view actor) {
    const auto sale = stores.decide(
        [&](Transaction& transaction) { return sales::lock_unretired_sale(transaction, order.sale); });
    const bool takings_were_wrong = orders::recount_takings(stores, order.sale);
    // A retired sale has nothing else that could be repaired.
    if (!sale && !takings_were_wrong) return tl::unexpected{sale.error()};
    if (!sale) return audited(stores, order.sale, {});
    // The rebuild asks again. Asking now spares the buyers a closed sale.
    if (const auto obstacle =
            order.settle ? hmdp::why_wins_may_arrive(stores, sale->key_tag()) : std::nullopt;
        obstacle && !hmdp::unstored_winners(stores, sale->key_tag()).empty())
        refuse_to_settle(*obstacle);
    order.reason = "a repair was asked for";
    const auto given_up = carry_out(stores, order, sale->key_tag());
    stores.transact([&](Transaction& transaction) {
        const auto total = lock_sale(transaction, order.sale).value_or(*sale).total;
        boost::json::object changes;
        if (total != sale->total) changes["total"] = {{"from", sale->total}, {"to", total}};
        sales::record_action(transaction, order.sale, order.settle ? "settle" : "repair", actor, changes);
        return true;
    });
    sales::bring_in_step(stores, order.sale);
    orders::apply_owed_releases(stores, order.sale);
    return audited(stores, order.sale, given_up);
}

}  // namespace seckill::keeper
