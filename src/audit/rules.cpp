#include "audit/rules.hpp"

#include <set>

#include "orders/census.hpp"
#include "store/redis/holders.hpp"

namespace seckill::audit {
namespace {

/// MySQL hears of an order's end before Redis does.
void find_wrong_forfeits(Stores& stores, const Sale& sale, std::vector<Difference>& found) {
    const auto key = stores.redis.keys().of(sale.key_tag(), Key::forfeited);
    scan_key(stores.redis, "SSCAN", key, [&](const redis::Reply::Array& page) {
        stores.check_wanted();
        std::set<BuyerId> buyers;
        for (const auto& member : page) {
            if (const auto buyer = parse_id<BuyerId>(member.text())) buyers.insert(*buyer);
        }
        if (buyers.empty()) return;
        const std::vector<BuyerId> asked(buyers.begin(), buyers.end());
        for (const auto& order : orders::orders_of_buyers(stores.mysql, sale.id, asked)) {
            if (was_let_go(order.state)) buyers.erase(order.buyer);
        }
        for (const auto buyer : buyers)
            found.push_back({"wrong_forfeit", "Redis keeps out a buyer who let no order go", buyer});
    });
}

/// One step releases a holder and notes the forfeit, so the holders are read first.
void find_missing_forfeits(Stores& stores, const Sale& sale, std::vector<Difference>& found) {
    const auto key = stores.redis.keys().of(sale.key_tag(), Key::forfeited);
    orders::for_orders_of_sale(stores.mysql, sale.id, [&](std::span<const orders::Brief> page) {
        stores.check_wanted();
        std::vector<BuyerId> buyers;
        for (const auto& order : page) {
            if (was_let_go(order.state)) buyers.push_back(order.buyer);
        }
        if (buyers.empty()) return;
        const auto held = holdings(stores.redis, sale.key_tag(), buyers);
        const auto noted = stores.redis.run("SMISMEMBER", key, buyers);
        for (std::size_t at = 0; at < buyers.size(); ++at) {
            if (!held[at].holder && noted.array().at(at).integer() == 0)
                found.push_back(
                    {"missing_forfeit", "the buyer let an order go, and could buy again", buyers[at]});
        }
    });
}

}  // namespace

std::vector<Difference> compare_rule_records(Stores& stores, const Sale& sale) {
    std::vector<Difference> found;
    if (!sale.terms.may_rebuy) {
        find_wrong_forfeits(stores, sale, found);
        find_missing_forfeits(stores, sale, found);
    }
    return found;
}

}  // namespace seckill::audit
