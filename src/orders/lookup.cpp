#include "orders/lookup.hpp"

#include <algorithm>

#include "hmdp/beside.hpp"
#include "orders_sql.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::orders {
namespace {

std::optional<Order> find_known_order(Stores& stores, OrderId id, const std::optional<Buyer>& buyer) {
    const auto orders = find_stored(stores.mysql, owned_by(buyer, {.id = id, .limit = 1}));
    return orders.empty() ? std::nullopt : std::optional{orders.front()};
}

/// The buyer's wins in Redis that have no row and fit the filter.
std::vector<Order> find_queued(Stores& stores, const Filter& filter) {
    if (!filter.buyer || filter.payment_id || filter.state.value_or(OrderState::queued) != OrderState::queued)
        return {};
    std::vector<Order> queued;
    for (const auto& win : wins_of(stores.redis, *filter.buyer, filter.sale, Replicas::ignore)) {
        if (filter.id.value_or(win.order) != win.order ||
            find_known_order(stores, win.order, Buyer{win.buyer, win.subject}))
            continue;
        const auto sale = find_sale(stores.mysql, win.sale);
        auto order = queued_order(stores.mysql, win, sale ? &*sale : nullptr);
        if (!fits(order, filter)) continue;
        // Showing it tells the buyer of the win, so the replicas must have it.
        wins_of(stores.redis, win.buyer, win.sale, Replicas::await);
        queued.push_back(std::move(order));
    }
    return queued;
}

/// Whether some sale that was selling at the id's time has wins that MySQL lacks. `asked_redis` leaves out
/// the sales for which Redis's holders have given the exact answer already.
bool may_be_on_its_way(Stores& stores, OrderId id, bool asked_redis) {
    const auto now = current_time();
    if (time_of(id) > now + hmdp::clock_error) return false;
    bool backlog = false;
    for_unretired_sales(stores.mysql, [&](std::span<const Sale> sales) {
        const auto states = try_inspect(stores.redis, sales);
        for (std::size_t at = 0; at < sales.size(); ++at) {
            const auto& live = states[at];
            if (time_of(id) < std::min(sales[at].terms.begin, now) - hmdp::clock_error) continue;
            if (live && live->beside_hmdp && !hmdp::may_have_queued(sales[at], time_of(id))) continue;
            backlog = backlog || !live || !live->consistent() || sales[at].needs_rebuild ||
                      (live->stock != sales[at].stock && (live->beside_hmdp || !asked_redis));
        }
    });
    return backlog;
}

}  // namespace

Filter owned_by(const std::optional<Buyer>& buyer, Filter filter) {
    if (buyer) std::tie(filter.buyer, filter.subject) = std::tie(buyer->id, buyer->subject);
    return filter;
}

Order queued_order(MySql& mysql, const Claim& win, const Sale* sale) {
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
            .sku = sku};
}

std::vector<Order> find_orders(Stores& stores, const Filter& filter) {
    // In the order in which a win moves, so that one that is stored meanwhile is not missed.
    auto queued = find_queued(stores, filter);
    auto orders = find_stored(stores.mysql, filter);
    for (auto& order : queued) {
        if (std::ranges::find(orders, order.id, &Order::id) == orders.end())
            orders.push_back(std::move(order));
    }
    sort_and_cut(orders, filter);
    return orders;
}

Answer<Order> find_order(Stores& stores, OrderId id, const std::optional<Buyer>& buyer) {
    if (auto order = find_known_order(stores, id, buyer)) return std::move(*order);
    if (const auto queued = find_orders(stores, owned_by(buyer, {.id = id, .limit = 1})); !queued.empty())
        return queued.front();
    // Twice, because a release between the two sides' readings can hide a queued win once.
    const bool on_its_way =
        may_be_on_its_way(stores, id, buyer.has_value()) || (!buyer && may_be_on_its_way(stores, id, false));
    if (auto order = find_known_order(stores, id, buyer)) return std::move(*order);
    return deny(on_its_way ? Denial::order_queued : Denial::no_such_order);
}

}  // namespace seckill::orders
