#include "keeper/gap.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <vector>

#include "base/log.hpp"
#include "journal/campaign_rows.hpp"
#include "journal/sale_writes.hpp"
#include "keeper_sql.hpp"
#include "line/draw.hpp"
#include "orders/census.hpp"
#include "orders/displace.hpp"
#include "orders/status.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::keeper {
namespace {

void change_total(Transaction& transaction, Sale& sale, std::int64_t total) {
    log::warn("total_changed", {{"sale", sale.id}, {"from", sale.total}, {"to", total}});
    sale.total = total;
    sale.target_total.reset();
    update_sale(transaction, sale);
}

/// Redis lets go of units only after MySQL has freed them, so where its keys are whole, this is no guess.
void displace_orders_that_redis_released(Stores& stores, Transaction& transaction, const Sale& sale,
                                         const std::set<OrderId>& replayed) {
    orders::for_orders_of_sale(transaction, sale.id, [&](std::span<const orders::Brief> page) {
        std::vector<BuyerId> buyers;
        for (const auto& order : page) buyers.push_back(order.buyer);
        const auto held = holdings(stores.redis, sale.key_tag(), buyers);
        std::vector<OrderId> released;
        std::vector<Holder> of_several_units;
        for (std::size_t at = 0; at < page.size(); ++at) {
            if (is_live(page[at].state) && held[at].order != page[at].id && !replayed.contains(page[at].id))
                released.push_back(page[at].id);
            if (is_live(page[at].state) && page[at].kept_units > 1)
                of_several_units.push_back({page[at].buyer, page[at].id});
        }
        orders::displace(transaction, released);
        for (const auto& claim : claims_of(stores.redis, sale.key_tag(), of_several_units)) {
            if (claim.quantity <
                std::ranges::lower_bound(page, claim.order, {}, &orders::Brief::id)->kept_units)
                orders::displace_part(transaction, claim.order, claim.quantity, stores.environment.now());
        }
    });
}

/// Units that MySQL has freed, while Redis still has them with their orders.
std::int64_t units_not_yet_released(Stores& stores, Transaction& transaction, const Sale& sale) {
    std::int64_t units = 0;
    orders::for_orders_of_sale(transaction, sale.id, [&](std::span<const orders::Brief> page) {
        std::vector<Holder> holders;
        for (const auto& order : page) holders.push_back({order.buyer, order.id});
        for (const auto& claim : claims_of(stores.redis, sale.key_tag(), holders)) {
            const auto& order = *std::ranges::lower_bound(page, claim.order, {}, &orders::Brief::id);
            units +=
                std::max<std::int64_t>(claim.quantity - (is_live(order.state) ? order.kept_units : 0), 0);
        }
    });
    return units;
}

/// A later change may bring a sale's row with a write-off, while the refund that made it lies in the gap. If
/// Redis has not heard of that refund either, its order has the units again, and they must not be counted
/// twice.
void undo_write_offs_of_lost_refunds(Stores& stores, Transaction& transaction, Sale& sale) {
    if (sale.written_off == 0) return;
    const auto on_their_way = units_not_yet_released(stores, transaction, sale);
    const auto lost = sale.written_off - on_their_way - inspect(stores.redis, sale.key_tag()).written_off;
    if (lost <= 0) return;
    sale.written_off -= lost;
    change_total(transaction, sale, sale.total + lost);
}

/// Where Redis cannot tell which orders had ended, the unpaid ones are the likeliest. Returns what is left of
/// the excess.
std::int64_t displace_excess(Transaction& transaction, std::span<const Sale> sales, std::int64_t excess,
                             const std::set<OrderId>& replayed) {
    for (const auto state : {OrderState::unpaid, OrderState::refunding, OrderState::paid}) {
        for (const auto& sale : sales) {
            if (excess <= 0) return 0;
            orders::for_orders_of_sale(transaction, sale.id, [&](std::span<const orders::Brief> page) {
                std::vector<OrderId> chosen;
                for (const auto& order : page) {
                    if (excess <= 0 || order.state != state || replayed.contains(order.id)) continue;
                    chosen.push_back(order.id);
                    excess -= order.kept_units;
                }
                orders::displace(transaction, chosen);
            });
        }
    }
    return std::max<std::int64_t>(excess, 0);
}

/// A person's restocks, write-offs and edits in the gap have reached Redis, as far as its scripts need them.
void take_later_changes_from_redis(Transaction& transaction, Sale& sale, const LiveSale& live) {
    // A rebuild brings a total to Redis without a restock's number: that of a repair, or of an unfinished
    // restock.
    const bool has_later_total = live.restock_number > sale.restock_number ||
                                 (live.generation > sale.generation && live.total != sale.total_in_redis());
    if (live.intact() && (has_later_total || live.written_off > sale.written_off)) {
        const auto with_written_off = has_later_total ? live.total : sale.total_in_redis();
        sale.restock_number = std::max(sale.restock_number, live.restock_number);
        sale.written_off = std::max(sale.written_off, live.written_off);
        change_total(transaction, sale, with_written_off - sale.written_off);
    }
    // The journal may have brought the sale's row back without that of its campaign.
    if (live.known && live.edit_number >= sale.edit_number && sale.terms.campaign &&
        CampaignTerms::of(live.terms) != CampaignTerms::of(sale.terms))
        write_campaign_terms(transaction, *sale.terms.campaign, CampaignTerms::of(live.terms));
    if (!live.known || live.edit_number <= sale.edit_number) return;
    const auto price = sale.terms.pay_value;
    const bool called_off = sale.terms.called_off;
    for (const auto* field : fields_in_redis()) field->copy(live.terms, sale.terms);
    sale.terms.called_off = sale.terms.called_off || called_off;
    if (sale.terms.pay_value < 0) sale.terms.pay_value = price;  // Release 0.1.0 wrote none.
    sale.edit_number = live.edit_number;
    sale.resumed_at = std::max(sale.resumed_at, live.resumed_at);
    sale.ruled = sale.ruled || live.ruled;
    update_terms(transaction, sale, fields_in_redis());
    update_sale(transaction, sale);
}

void fit_orders(Stores& stores, Transaction& transaction, Sale sale, const LiveSale& live,
                const std::set<OrderId>& replayed) {
    // A rebuild takes its generation in MySQL first. Otherwise an earlier one means an old copy of Redis.
    const bool is_old_copy = live.generation < sale.generation && !live.closed;
    // Beside the Java app, a buyer stays a holder for good.
    if (live.intact() && !live.beside_hmdp && !is_old_copy) {
        displace_orders_that_redis_released(stores, transaction, sale, replayed);
        undo_write_offs_of_lost_refunds(stores, transaction, sale);
        // The writer asks Redis likewise about orders that the queue brings again.
        transaction.write({"seckill_sale", statement("voucher_id = ?", sale.id)},
                          statement(sql::note_end_of_gap, live.now, sale.id));
    }
    displace_excess(transaction, {&sale, 1}, count_live(transaction, sale) - sale.total, replayed);

    // What is left was all confirmed, so only a restock that both stores have lost can explain an excess.
    const auto units = count_live(transaction, sale);
    if (units > sale.total) change_total(transaction, sale, units);
    assert(units <= sale.total);
    add_to_stock(transaction, {&sale.id, 1}, sale.total - units - sale.stock);
}

/// A buyer's newest orders are the surest. An older one that does not fit beside them had ended.
void displace_orders_over_limit(Transaction& transaction, std::span<const Sale> sales,
                                const CampaignTerms& terms, const std::set<OrderId>& replayed) {
    std::map<std::pair<bool, OrderId>, std::pair<BuyerId, Portion>, std::greater<>> surest_first;
    for (const auto& sale : sales) {
        orders::for_orders_of_sale(transaction, sale.id, [&](std::span<const orders::Brief> page) {
            for (const auto& order : page) {
                if (is_live(order.state))
                    surest_first[{replayed.contains(order.id), order.id}] = {order.buyer,
                                                                             {sale.id, order.kept_units}};
            }
        });
    }
    std::map<BuyerId, std::vector<Portion>> held;
    for (const auto& [order, holder] : surest_first) {
        const auto& [is_replayed, id] = order;
        const auto& [buyer, portion] = holder;
        if (is_replayed || may_have_too(terms, held[buyer], portion)) {
            held[buyer].push_back(portion);
        } else {
            orders::displace(transaction, {&id, 1});
        }
    }
}

void fit_campaign(Transaction& transaction, const std::string& campaign, const std::set<OrderId>& replayed) {
    auto terms = find_campaign_terms(transaction, campaign);
    if (!terms) return;
    const auto sales = lock_sales_of_campaign(transaction, campaign);
    displace_orders_over_limit(transaction, sales, *terms, replayed);
    std::int64_t units = 0;
    for (const auto& sale : sales) units += count_live(transaction, sale);
    const auto capacity = terms->capacity.value_or(units);
    if (const auto excess = displace_excess(transaction, sales, units - capacity, replayed); excess > 0) {
        // As with a total, only a raise that both stores have lost can explain that.
        terms->capacity = capacity + excess;
        log::warn("capacity_changed", {{"campaign", campaign}, {"from", capacity}, {"to", *terms->capacity}});
        write_campaign_terms(transaction, campaign, *terms);
    }
    for (const auto& sale : sales)
        add_to_stock(transaction, {&sale.id, 1},
                     std::max<std::int64_t>(sale.total - count_live(transaction, sale), 0) - sale.stock);
}

}  // namespace

std::set<SaleId> displace_earlier_orders_of_buyers(Transaction& transaction, const Changes& changes) {
    std::vector<OrderId> earlier;
    for (const auto& row : changes.rows) {
        if (row.table != "tb_voucher_order" ||
            !is_live(orders::state_of({static_cast<int>(row.number("status").value())})))
            continue;
        const auto scope = row.number("campaign_id").value_or(row.number("voucher_id").value());
        if (const auto other = transaction.value<OrderId>(
                statement(sql::other_live_order_of_buyer, row.number("user_id"), scope, row.number("id"))))
            earlier.push_back(*other);
    }
    return orders::displace(transaction, earlier);
}

void mend_sales_after_gap(Stores& stores, Transaction& transaction, const std::set<OrderId>& replayed) {
    std::set<std::string> campaigns;
    for_unretired_sales(transaction, [&](std::span<const Sale> sales) {
        for (const auto& each : sales) {
            auto sale = lock_sale(transaction, each.id);
            if (!sale) continue;
            const auto live = inspect(stores.redis, sale->key_tag());
            take_later_changes_from_redis(transaction, *sale, live);
            if (sale->terms.draw_time) line::mend_draw_after_gap(stores, transaction, *sale);
            fit_orders(stores, transaction, *sale, live, replayed);
            if (sale->terms.campaign) campaigns.insert(*sale->terms.campaign);
        }
    });
    for (const auto& campaign : campaigns) fit_campaign(transaction, campaign, replayed);
}

void assume_sales_were_opened(Stores& stores, Transaction& transaction) {
    for_unretired_sales(transaction, [&](std::span<const Sale> sales) {
        for (const auto& each : sales) {
            if (each.generation > 0 || inspect(stores.redis, each.key_tag()).stock) continue;
            auto sale = lock_sale(transaction, each.id);
            if (!sale) continue;
            sale->generation = 1;
            update_sale(transaction, *sale);
        }
    });
}

}  // namespace seckill::keeper
