#include "orders/lookup.hpp"

#include <algorithm>

#include "hmdp/beside.hpp"
#include "model/compare.hpp"
#include "orders/held_wins.hpp"
#include "orders/owed.hpp"
#include "orders/survey.hpp"
#include "orders_sql.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::orders {
namespace {

std::optional<Order> find_known_order(Stores& stores, OrderId id, const std::optional<Buyer>& buyer) {
    const auto orders = find_stored(stores.mysql, owned_by(buyer, {.id = id, .limit = 1}));
    return orders.empty() ? std::nullopt : std::optional{orders.front()};
}

HeldWins complete(HeldWins wins, const Filter& filter) {
    if (!wins.complete_for(filter))
        throw std::runtime_error{"Redis cannot tell which orders of the buyer are still queued"};
    return wins;
}

/// During a hold no sale is rebuilt and no unit is released, so figures that differ prove nothing. Only a win
/// that is seen on its way does.
bool has_unstored_wins_in_hold(Stores& stores, const Sale& sale, const LiveSale& live) {
    if (!live.consistent()) return stores.queues.orders().messages > 0;
    return sale.only_in_redis || *live.stock + owed_units(stores.mysql)[sale.id] < sale.stock;
}

/// Whether one of these sales was selling at the id's time and has wins that MySQL lacks. `asked_redis`
/// leaves out the sales for which Redis's holders have given the exact answer already.
bool may_be_on_its_way(Stores& stores, OrderId id, std::span<const KeyTag> key_tags, bool asked_redis) {
    const auto now = stores.environment.now();
    if (time_of(id) > now + hmdp::clock_error) return false;
    const auto may_have_it = [&](const Sale& sale, const std::optional<LiveSale>& live) {
        if (time_of(id) < std::min(sale.terms.begin, now) - hmdp::clock_error) return false;
        if (!live) return true;
        if (live->beside_hmdp && !hmdp::may_have_queued(sale, time_of(id))) return false;
        if (stores.mysql.on_hold()) return has_unstored_wins_in_hold(stores, sale, *live);
        return !redis_has_all_that_is_unstored(sale, *live) || sale.only_in_redis ||
               (live->stock != sale.stock && (live->beside_hmdp || !asked_redis));
    };
    std::vector<SaleId> ids;
    for (const auto key_tag : key_tags) ids.push_back(key_tag.sale);
    if (ids.empty()) return false;
    const auto sales = find_sales(stores.mysql, ids);
    const auto states = try_inspect(stores.redis, sales);
    for (std::size_t at = 0; at < sales.size(); ++at) {
        if (!sales[at].retired && may_have_it(sales[at], states[at])) return true;
    }
    return false;
}

/// Most ids that have no row were only just won, and the active sales show that without a survey of all.
bool may_be_in_an_active_sale(Stores& stores, OrderId id) {
    std::vector<KeyTag> sales;
    for (const auto& [sale, token] : active_sales(stores.redis).value_or(ActiveSales{}))
        sales.push_back(sale);
    return may_be_on_its_way(stores, id, sales, /*asked_redis=*/false);
}

}  // namespace

Filter owned_by(const std::optional<Buyer>& buyer, Filter filter) {
    if (buyer) std::tie(filter.buyer, filter.subject) = std::tie(buyer->id, buyer->subject);
    return filter;
}

Order queued_order(Reader& mysql, const Claim& win, const Sale* sale) {
    const auto price = win.price || sale == nullptr ? win.price : std::optional{sale->terms.pay_value};
    const auto sku = sale == nullptr ? std::nullopt
                     : win.sku_number < sale->sku_number
                         ? mysql.value<std::string>(statement(sql::former_sku, win.sale, win.sku_number))
                         : sale->terms.sku;
    return {.id = win.order,
            .sale = win.sale,
            .buyer = win.buyer,
            .pay_value = price ? std::optional{*price * win.quantity} : std::nullopt,
            .create_time = time_of(win.order),
            .quantity = win.quantity,
            .subject = win.subject,
            .sku = sku,
            .currency = mysql.options().currency.code()};
}

std::vector<Order> find_orders(Stores& stores, const Filter& filter) {
    if (!filter.buyer || filter.payment_id || filter.state.value_or(OrderState::queued) != OrderState::queued)
        return find_stored(stores.mysql, filter);
    auto wins =
        filter.sale ? HeldWins::in_named_sales(stores, {&filter, 1}) : HeldWins::in_all_sales(stores, filter);
    auto orders = complete(std::move(wins), filter).with_stored_orders(filter);
    sort_and_cut(orders, filter);
    return orders;
}

Answer<Order> find_order(Stores& stores, OrderId id, const std::optional<Buyer>& buyer) {
    if (auto order = find_known_order(stores, id, buyer)) return std::move(*order);
    if (!buyer) {
        const bool is_queued = may_be_in_an_active_sale(stores, id);
        if (auto order = find_known_order(stores, id, buyer)) return std::move(*order);
        if (is_queued) return deny(Denial::order_queued);
    }
    const auto [sales, is_certain] = whereabouts_of(stores, id);
    if (buyer) {
        const auto filter = owned_by(buyer, {.id = id, .limit = 1});
        auto wins = complete(HeldWins::in_sales(stores, sales, {&buyer->id, 1}), filter);
        if (const auto found = wins.with_stored_orders(filter); !found.empty()) return found.front();
        if (wins.withheld_from(filter)) return deny(Denial::order_queued);
    }
    // Twice, because a release between the two sides' readings can hide a queued win once.
    const bool on_its_way = !is_certain || may_be_on_its_way(stores, id, sales, buyer.has_value()) ||
                            (!buyer && may_be_on_its_way(stores, id, sales, false));
    if (auto order = find_known_order(stores, id, buyer)) return std::move(*order);
    return deny(on_its_way ? Denial::order_queued : Denial::no_such_order);
}

}  // namespace seckill::orders
