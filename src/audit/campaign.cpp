#include "audit/campaign.hpp"

#include <set>

#include <fmt/core.h>

#include "audit_sql.hpp"
#include "journal/campaign_rows.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/campaign.hpp"
#include "store/redis/holders.hpp"

namespace seckill::audit {

std::vector<Difference> check_campaign_terms(Stores& stores, const Sale& sale) {
    std::vector<Difference> found;
    const auto& campaign = sale.terms.campaign.value();
    stores.mysql.snapshot([&] {
        found.clear();
        // Without terms, the unique index keeps the one rule that there is.
        const auto terms = find_campaign_terms(stores.mysql, campaign);
        if (!terms) return;
        const auto units = stores.mysql.value(statement(sql::live_units_of_campaign, campaign)).value_or(0);
        if (units > terms->capacity.value_or(units))
            found.push_back(
                {"over_capacity", fmt::format("its campaign has {} units in live orders for a capacity of {}",
                                              units, *terms->capacity)});
        for (const auto buyer : stores.mysql.column<BuyerId>(
                 statement(sql::buyers_over_limit, campaign, terms->max_units, sale.id, Audit::max_listed)))
            found.push_back({"over_campaign_limit", "the buyer holds more than the campaign allows", buyer});
    });
    return found;
}

std::vector<Difference> compare_campaign_record(Stores& stores, const Sale& sale, const LiveSale& live) {
    std::vector<Difference> found;
    const auto sales = sales_of_campaign(stores.mysql, sale.terms.campaign.value());
    const auto is_sound = [&](std::span<const Sale> all) {
        return all.empty() || campaign_record_is_sound(stores.redis, all, live.history);
    };
    // A sale may have joined and sold since the list was read.
    if (!is_sound(sales) && !is_sound(sales_of_campaign(stores.mysql, *sale.terms.campaign)))
        found.push_back({"campaign_count", "the campaign's count of units is not the sum over its sales"});

    std::set<BuyerId> wrong;
    for (const auto key : {Key::campaign, Key::order_ids, Key::entries, Key::forfeited}) {
        const bool is_set = key == Key::forfeited;
        scan_key(stores.redis, is_set ? "SSCAN" : "HSCAN", stores.redis.keys().of(sale.key_tag(), key),
                 [&](const redis::Reply::Array& page) {
                     stores.check_wanted();
                     std::vector<BuyerId> buyers;
                     for (std::size_t at = 0; at < page.size(); at += is_set ? 1 : 2) {
                         if (const auto buyer = parse_id<BuyerId>(page[at].text())) buyers.push_back(*buyer);
                     }
                     for (const auto buyer : wrong_in_campaign(stores.redis, sale.key_tag(), buyers))
                         wrong.insert(buyer);
                 });
    }
    for (const auto buyer : wrong)
        found.push_back(
            {"campaign_holder", "the campaign's record of the buyer is not what the sale has", buyer});
    return found;
}

}  // namespace seckill::audit
