// The books' checks of campaigns that have terms.
#include <algorithm>

#include "books.hpp"
#include "journal/campaign_rows.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sim {

/// From the sales' own keys, and not from the campaign's record.
Books::HallNow Books::look_at_hall(const std::string& campaign) {
    HallNow hall;
    std::set<std::optional<std::int64_t>> capacities;
    std::int64_t taken = 0;
    for (const auto& [id, offer] : offers) {
        if (offer.sale.terms.campaign != campaign) continue;
        const auto live = inspect(servers_.redis(), offer.sale.key_tag());
        if (!live.loaded()) return {};
        hall.stocks[id] = live.terms.called_off ? 0 : *live.stock;
        taken += live.total - *live.stock;
        capacities.insert(live.terms.capacity);
    }
    hall.capacity = capacities.size() == 1 ? *capacities.begin() : std::nullopt;
    hall.room = hall.capacity.value_or(0) - taken;
    return hall;
}

/// A win in one line must leave room for every earlier entry of another that its units would have satisfied.
void Books::check_turn_in_hall(const Claim& win, std::optional<std::int64_t> entered) {
    const auto& campaign = offers.at(win.sale).sale.terms.campaign;
    if (!campaign || !halls.contains(*campaign)) return;
    const auto now = look_at_hall(*campaign);
    const auto& before = halls.at(*campaign).last_look;
    if (!now.capacity || now.capacity != before.capacity) return;
    for (const auto& [ticket, waiting] : entries_) {
        const auto& [sale, entry] = waiting;
        if (sale == win.sale || entry.state != EntryState::waiting || !before.stocks.contains(sale) ||
            (entered && entry.time >= *entered))
            continue;
        const bool had_stock = std::min(before.stocks.at(sale), now.stocks.at(sale)) >= entry.quantity;
        promise(!had_stock || entry.quantity > win.quantity || now.room >= entry.quantity,
                "7: order {} took the place of buyer {}, who waits in sale {}", win.order, entry.buyer, sale);
    }
}

void Books::check_halls_in_mysql() {
    if (halls.empty()) return;
    servers_.mysql().query(
        {"SELECT c.campaign, capacity, max_units, SUM(units), MAX(units), MAX(orders), MAX(orders - sales) "
         "FROM seckill_campaign c "
         "JOIN (SELECT campaign, SUM(quantity - refunded_quantity) AS units, COUNT(*) AS orders, "
         "COUNT(DISTINCT voucher_id) AS sales "
         "FROM tb_voucher_order JOIN seckill_sale USING (voucher_id) WHERE status NOT IN (4, 6) GROUP BY "
         "campaign, user_id) held "
         "ON held.campaign = c.campaign GROUP BY c.campaign"},
        [](Row row) {
            std::string campaign;
            CampaignTerms terms;
            std::int64_t units = 0, units_of_one = 0, orders_of_one = 0, second_orders = 0;
            row.read(campaign, terms.capacity, terms.max_units, units, units_of_one, orders_of_one,
                     second_orders);
            promise(units <= terms.capacity.value_or(units), "1: {} has {} live units for its capacity",
                    campaign, units);
            promise(second_orders == 0 &&
                        (terms.max_units ? units_of_one <= *terms.max_units : orders_of_one == 1),
                    "1: a buyer has {} orders of {} units in {}", orders_of_one, units_of_one, campaign);
        });
}

void Books::check_halls_at_rest() {
    for (const auto& [campaign, hall] : halls) {
        const auto terms = find_campaign_terms(servers_.mysql(), campaign).value_or(CampaignTerms{});
        promise(gaps_ > 0 || std::ranges::count(hall.possible_terms, terms) > 0, "6: {} has lost its terms",
                campaign);
        const auto sales = sales_of_campaign(servers_.mysql(), campaign);
        auto room = terms.capacity.value_or(max_total);
        for (const auto& sale : sales) room -= count_live(servers_.mysql(), sale) + sale.written_off;
        for (const auto& sale : sales) {
            const auto on_sale = standing_of(sale, inspect(servers_.redis(), sale.key_tag())).stock;
            promise(on_sale == std::clamp<std::int64_t>(room, 0, sale.stock),
                    "4: sale {} offers {} units, with room for {}", sale.id, on_sale, room);
        }
    }
}

}  // namespace seckill::sim
