#include "audit/audit.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include <fmt/core.h>

#include "audit/campaign.hpp"
#include "audit/line.hpp"
#include "audit/rules.hpp"
#include "hmdp/beside.hpp"
#include "hmdp/hand_edits.hpp"
#include "journal/sale_writes.hpp"
#include "model/compare.hpp"
#include "orders/census.hpp"
#include "orders/owed.hpp"
#include "orders/set_aside.hpp"
#include "orders/takings.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::audit {
namespace {

class Auditor {
public:
    Auditor(Stores& stores, const Sale& sale) : stores_{stores}, sale_{sale}, audit_{.sale = sale.id} {}

    Audit run() {
        check_everything();
        if (stores_.mysql.on_hold()) audit_.mendable = 0;  // No sale is rebuilt during a hold.
        return audit_;
    }

private:
    using Buyers = std::vector<BuyerId>;

    void check_everything() {
        const Records::SameHistory same_history{stores_.mysql};
        check_hand_edits();
        if (stores_.mysql.on_hold())
            add("records_went_back",
                "MySQL lost changes that could not all be brought back; run `seckill recover`");
        check_mysql();
        check_takings();
        if (sale_.terms.campaign) add_all(check_campaign_terms(stores_, sale_));
        if (sale_.retired) return;
        live_ = inspect(stores_.redis, sale_.key_tag());
        if (live_.closed) {
            add("rebuilding", "the sale is closed for a rebuild");
        } else if (!live_.has_keys()) {
            add("not_loaded", "Redis lacks the sale's terms, its stock or another of its keys");
        } else {
            check_holders();
            check_live_orders();
            check_order_ids();
            if (sale_.ruled) check_line();
            if (sale_.ruled) check_rule_records();
            // The record of another history, or of an earlier release, is about to be made anew.
            if (sale_.terms.campaign && live_.loaded()) check_campaign_record();
            locked([this](const Sale& sale, const LiveSale& live) { check_figures(sale, live); });
            if (interrupted_) add("rebuilding", "the sale was rebuilt or lost during the audit");
        }
    }

    void check_hand_edits() {
        stores_.transact([&](Transaction& transaction) {
            auto sale = stores_.policy.beside_hmdp ? lock_sale(transaction, sale_.id) : std::nullopt;
            if (!sale) return false;
            const auto edit = hmdp::review_hand_edits(stores_, transaction, *sale);
            edited_by_hand_ = edit.in_mysql != 0 || edit.in_redis != 0 || sale->closed_by_hand;
            const auto advice = fmt::format(
                "to put N units on sale on both sides: seckill sale repair {} --stock N", sale_.id);
            if (sale->closed_by_hand && sale->stock > 0) {
                add("closed_by_hand",
                    fmt::format("Redis's stock was set to 0 and stays so, while MySQL's is {}; {}",
                                sale->stock, advice));
            } else if (edited_by_hand_ && !sale->closed_by_hand) {
                add("hand_edit",
                    fmt::format("the stock is {} in MySQL and {} in Redis, which is {:+} and "
                                "{:+} off what the orders leave; {}",
                                sale->stock, inspect(stores_.redis, sale_.key_tag()).stock.value_or(0),
                                edit.in_mysql, edit.in_redis, advice));
            }
            return true;
        });
    }

    void add(std::string_view kind, std::string detail) {
        audit_.add({.kind = kind, .detail = std::move(detail)});
    }

    void add_all(std::span<const Difference> differences) {
        for (const auto& difference : differences) audit_.add(difference);
    }

    void check_mysql() {
        std::vector<Claim> aside;
        stores_.mysql.snapshot([&] {
            sale_ = find_sale(stores_.mysql, sale_.id).value_or(sale_);
            audit_.stored = count_live(stores_.mysql, sale_);
            audit_.rejected = orders::count_rejected(stores_.mysql, sale_.id);
            aside = orders::all_set_aside(stores_.mysql, sale_.id);
            audit_.owed = orders::owed_units(stores_.mysql)[sale_.id];
        });
        audit_.total = sale_.adopted ? sale_.total : sale_.stock + audit_.stored;
        audit_.stock = sale_.stock;
        for (const auto& claim : aside) {
            set_aside_.insert(claim.order);
            audit_.add({"set_aside", "MySQL refuses the order's row; `seckill set-aside list` says why",
                        claim.buyer, claim.order});
        }
        if (edited_by_hand_) return;
        if (audit_.stored > audit_.total) {
            add("oversold",
                fmt::format("MySQL has {} units in live orders for a total of {}; a repair raises the total",
                            audit_.stored, audit_.total));
        } else if (sale_.stock + audit_.stored != audit_.total) {
            add("mysql_stock", fmt::format("MySQL's stock is {}, but {} of {} are in live orders",
                                           sale_.stock, audit_.stored, audit_.total));
        }
    }

    void check_takings() {
        orders::TakingsChange missing;
        stores_.mysql.snapshot([&] { missing = orders::TakingsChange::missing_in(stores_.mysql, sale_.id); });
        if (!missing.empty())
            add("takings",
                fmt::format("the takings are not what the orders add up to, and their net value is "
                            "off by {}; a repair counts them again",
                            -missing.total().net_value()));
    }

    void check_line() {
        const auto differences = compare_line(stores_, sale_, live_);
        locked([&](const Sale&, const LiveSale&) { add_all(differences); });
    }

    void check_campaign_record() {
        const auto differences = compare_campaign_record(stores_, sale_, live_);
        locked([&](const Sale&, const LiveSale&) { add_all(differences); });
    }

    void check_rule_records() {
        const auto differences = compare_rule_records(stores_, sale_);
        locked([&](const Sale& sale, const LiveSale&) {
            if (sale.edit_number == sale_.edit_number) add_all(differences);
        });
    }

    void check_holders() {
        scan_holders(stores_.redis, sale_.key_tag(), [&](std::span<const BuyerId> buyers) {
            Buyers suspects;
            for (const auto& facts : facts_of(buyers, {})) {
                if (difference_in(facts)) {
                    suspects.push_back(facts.buyer);
                } else if (is_queued(facts)) {
                    audit_.queued += facts.quantity;
                }
            }
            confirm(suspects);
        });
    }

    /// Holders are checked already, so these two look only for buyers who are none.
    void check_live_orders() {
        orders::for_orders_of_sale(stores_.mysql, sale_.id, [&](std::span<const orders::Brief> page) {
            Buyers buyers;
            for (const auto& order : page) {
                if (is_live(order.state)) buyers.push_back(order.buyer);
            }
            confirm(not_holders(buyers));
        });
    }

    void check_order_ids() {
        scan_order_ids(stores_.redis, sale_.key_tag(), [&](std::span<const Holder> holders) {
            Buyers buyers;
            for (const auto& holder : holders) buyers.push_back(holder.buyer);
            // Those with a live order were reported from there.
            auto suspects = not_holders(buyers);
            for (const auto& order : orders::orders_of_buyers(stores_.mysql, sale_.id, suspects)) {
                if (is_live(order.state)) std::erase(suspects, order.buyer);
            }
            confirm(suspects);
        });
    }

    Buyers not_holders(const Buyers& buyers) {
        stores_.check_wanted();
        const auto in_redis = holdings(stores_.redis, sale_.key_tag(), buyers);
        Buyers found;
        for (std::size_t at = 0; at < buyers.size(); ++at) {
            if (!in_redis[at].holder) found.push_back(buyers[at]);
        }
        return found;
    }

    void confirm(const Buyers& suspects) {
        if (suspects.empty() || interrupted_) return;
        std::vector<BuyerFacts> facts;
        locked([&](const Sale&, const LiveSale&) { facts = facts_of(suspects, owed_orders()); });
        for (const auto& each : interrupted_ ? decltype(facts){} : facts) {
            if (auto difference = difference_in(each)) audit_.add(std::move(*difference));
        }
    }

    /// A release reaches Redis before it stops being owed, so this must be read first.
    std::set<OrderId> owed_orders() {
        std::set<OrderId> owed;
        orders::for_owed_releases(stores_.mysql, sale_.id, [&](std::span<const orders::Release> page) {
            for (const auto& release : page) {
                for (const auto& holder : release.orders) owed.insert(holder.order);
            }
        });
        return owed;
    }

    std::vector<BuyerFacts> facts_of(std::span<const BuyerId> buyers, const std::set<OrderId>& owed) {
        stores_.check_wanted();
        std::map<BuyerId, std::vector<BuyerFacts::Row>> rows;
        for (const auto& order : orders::orders_of_buyers(stores_.mysql, sale_.id, buyers)) {
            rows[order.buyer].push_back({.id = order.id,
                                         .state = order.state,
                                         .owed = owed.contains(order.id),
                                         .quantity = order.kept_units});
        }
        const auto in_redis = holdings(stores_.redis, sale_.key_tag(), buyers);
        std::vector<BuyerFacts> facts;
        facts.reserve(buyers.size());
        for (std::size_t at = 0; at < buyers.size(); ++at)
            facts.push_back({buyers[at], in_redis[at], rows[buyers[at]]});
        if (sale_.ruled) add_rule_facts(facts);
        return facts;
    }

    void add_rule_facts(std::vector<BuyerFacts>& facts) {
        std::map<BuyerId, BuyerFacts*> with_order;
        std::vector<Holder> holders;
        for (auto& each : facts) {
            if (each.redis.order) holders.push_back({each.buyer, *each.redis.order});
            with_order[each.buyer] = &each;
        }
        if (holders.empty()) return;
        for (const auto& claim : claims_of(stores_.redis, sale_.key_tag(), holders))
            with_order[claim.buyer]->quantity = claim.quantity;
    }

    std::optional<Difference> difference_in(const BuyerFacts& facts) const {
        if (facts.redis.order && set_aside_.contains(*facts.redis.order)) return std::nullopt;
        // An id tells only the second of its win.
        auto difference = compare(facts, live_.now - stores_.policy.overdue - std::chrono::seconds{1});
        if (difference && live_.beside_hmdp && hmdp::explains(difference->kind)) difference.reset();
        return difference;
    }

    static bool is_queued(const BuyerFacts& facts) {
        if (!facts.redis.order) return facts.redis.holder && facts.rows.empty();
        return std::ranges::find(facts.rows, *facts.redis.order, &BuyerFacts::Row::id) == facts.rows.end();
    }

    /// Runs `look` while MySQL's side cannot change, and notes if a rebuild came in between.
    void locked(const std::function<void(const Sale&, const LiveSale&)>& look) {
        const auto undisturbed = [&](const LiveSale& live) {
            interrupted_ = interrupted_ || !live.has_keys() || live.generation != live_.generation ||
                           live.history != live_.history;
            return !interrupted_;
        };
        stores_.transact([&](Transaction& transaction) {
            const auto sale = lock_sale(transaction, sale_.id);
            const auto live = inspect(stores_.redis, sale_.key_tag());
            if (sale && undisturbed(live)) look(*sale, live);
            undisturbed(inspect(stores_.redis, sale_.key_tag()));
            return false;
        });
    }

    void check_figures(const Sale& sale, const LiveSale& live) {
        audit_.stock = *live.stock;
        // The settings of the command that audits need not be the keeper's, so Redis says who sells.
        std::set<std::string_view> kinds;
        for (const auto& [remedy, reason, kind] : findings(sale, live, {.beside_hmdp = live.beside_hmdp})) {
            if (!kind.empty() && kinds.insert(kind).second) add(kind, std::string{reason});
        }
        if (const auto expected = expected_stock(sale, live); expected != *live.stock && !edited_by_hand_) {
            add("stock", fmt::format("Redis's stock is {} and should be {}", *live.stock, expected));
        }
        if (audit_.balanced() && !live.intact())
            add("holder_without_order", "Redis has a holder or an order id that belongs to no user id");
    }

    std::int64_t expected_stock(const Sale& sale, const LiveSale& live) const {
        if (!live.beside_hmdp) return live.total - live.holders - live.extra_units;
        // Here holders do not tell what is taken, and the count of queued wins is exact only if nothing
        // moved.
        const bool still = sale.stock == sale_.stock && live.stock == live_.stock &&
                           live.holders == live_.holders && audit_.owed == 0 && !sale.target_total &&
                           orders::owed_units(stores_.mysql)[sale.id] == 0;
        return still ? sale.stock - audit_.queued - audit_.overdue : std::min(*live.stock, sale.stock);
    }

    Stores& stores_;
    /// Both sides as they were at the start.
    Sale sale_;
    LiveSale live_;
    Audit audit_;
    std::set<OrderId> set_aside_;
    bool edited_by_hand_ = false;
    bool interrupted_ = false;
};

}  // namespace

Answer<Audit> audit_sale(Stores& stores, SaleId id) try {
    const auto sale = find_sale(stores.mysql, id);
    if (!sale) return deny(Denial::no_such_sale);
    return Auditor{stores, *sale}.run();
} catch (const WentBack& went_back) {
    Audit audit{.sale = id};
    audit.add({.kind = "records_went_back", .detail = went_back.what()});
    return audit;
}

}  // namespace seckill::audit
