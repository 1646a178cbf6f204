#include "buyers/obstacles.hpp"

#include <algorithm>
#include <array>

#include "buyers/look_up.hpp"
#include "hmdp/beside.hpp"
#include "store/mysql/erased_rows.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::buyers {
namespace {

struct Held {
    SaleId sale{};
    /// Redis does not know it of a win through the Java app.
    std::optional<OrderId> order;
};

/// A look-up leaves out a win that nobody has been told of yet, and one that the Java app has not stored.
std::vector<Held> held_in_redis(Redis& redis, BuyerId buyer) {
    const auto sales = listed_sales(redis);
    redis::Request request;
    for (const auto sale : sales) {
        request.add("SMISMEMBER", redis.keys().of(sale, Key::holders), buyer);
        request.add("HGET", redis.keys().of(sale, Key::order_ids), buyer);
    }
    const auto replies = redis.execute(std::move(request));
    std::vector<Held> held;
    for (std::size_t at = 0; at < sales.size(); ++at) {
        if (const auto& order = replies[2 * at + 1]; !order.is_nil()) {
            held.push_back({sales[at].sale, parse_id<OrderId>(order.text())});
        } else if (replies[2 * at].array().front().integer() == 1) {
            held.push_back({sales[at].sale});
        }
    }
    return held;
}

bool is_stored(Reader& mysql, const Held& held, std::span<const Order> orders) {
    const auto is_it = [&](const Order& order) {
        return order.sale == held.sale && order.id == held.order.value_or(order.id);
    };
    // It may also be what an earlier try has erased in MySQL, and not yet in Redis.
    return std::ranges::any_of(orders, is_it) ||
           (held.order && !erased_among(mysql, std::array{*held.order}).items.empty());
}

/// A refund that is pending can leave units to redeem.
bool is_open(const Order& order) {
    using enum OrderState;
    return order.state == queued || order.state == unpaid || order.state == paid ||
           (order.state == refunding && !order.sale_is_called_off);
}

/// Whether this order is why its buyer cannot buy in some sale that may still sell.
bool keeps_buyer_out(Stores& stores, const Order& order) {
    const auto sale = find_sale(stores.mysql, order.sale);
    if (!sale || !counts_against_buyer(order, *sale, stores.policy)) return false;
    const auto sales =
        sale->terms.campaign ? sales_of_campaign(stores.mysql, *sale->terms.campaign) : std::vector{*sale};
    return std::ranges::any_of(
        sales, [now = stores.environment.now()](const Sale& each) { return !each.terms.has_ended(now); });
}

}  // namespace

Answer<std::vector<Order>> orders_if_erasable(Stores& stores, const Buyer& buyer) {
    const auto held =
        held_in_redis(stores.redis, buyer.id);  // First, since that is the way in which a win moves.
    auto orders = all_orders_of(stores, buyer);
    const auto has_row = [&](const Held& each) { return is_stored(stores.mysql, each, orders); };
    if (std::ranges::any_of(orders, is_open) || !std::ranges::all_of(held, has_row))
        return deny(Denial::has_open_orders);
    if (login::find_ban(stores.mysql, buyer.id)) return deny(Denial::is_banned);
    if (std::ranges::any_of(orders, [&](const Order& order) { return keeps_buyer_out(stores, order); }))
        return deny(Denial::could_buy_again);
    return orders;
}

bool counts_against_buyer(const Order& order, const Sale& sale, const Policy& policy) {
    const bool is_forfeit = was_let_go(order.state) && !sale.terms.may_rebuy && !sale.terms.called_off;
    // Beside the Java app, a buyer stays a holder for good.
    return is_live(order.state) || is_forfeit || hmdp::sells(sale, policy);
}

}  // namespace seckill::buyers
