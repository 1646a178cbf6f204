#include "orders/lookup.hpp"

#include <algorithm>

#include "hmdp/beside.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/holders.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::orders {
namespace {

/// Showing it tells the buyer of the win, so the replicas must have it.
Order queued_order(Stores& stores, const Claim& win) {
    wins_of(stores.redis, win.buyer, win.sale, Replicas::await);
    return {.id = win.order,
            .sale = win.sale,
            .buyer = win.buyer,
            .pay_value = win.price ? std::optional{*win.price * win.quantity} : std::nullopt,
            .create_time = time_of(win.order),
            .quantity = win.quantity,
            .subject = win.subject};
}

/// The buyer's wins in Redis that fit the filter.
std::vector<Claim> wins_for(Stores& stores, const Filter& filter) {
    if (!filter.buyer || filter.payment_id || filter.state.value_or(OrderState::queued) != OrderState::queued)
        return {};
    auto wins = wins_of(stores.redis, *filter.buyer, filter.sale, Replicas::ignore);
    std::erase_if(wins, [&](const Claim& win) {
        const bool passed =
            filter.after && (filter.newest_first ? win.order >= *filter.after : win.order <= *filter.after);
        const bool out_of_time = time_of(win.order) < filter.from.value_or(Instant::min()) ||
                                 time_of(win.order) >= filter.to.value_or(Instant::max());
        return passed || out_of_time || filter.subject.value_or(win.subject) != win.subject ||
               filter.id.value_or(win.order) != win.order;
    });
    return wins;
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

std::optional<Order> find_known_order(Stores& stores, OrderId id, const std::optional<Buyer>& buyer) {
    const auto orders = find_stored(stores.mysql, owned_by(buyer, {.id = id, .limit = 1}));
    return orders.empty() ? std::nullopt : std::optional{orders.front()};
}

/// A fresh win can be shown while MySQL is away, which is when it stays queued for longest.
Answer<Order> with_outage_cover(Stores& stores, const Filter& filter,
                                const std::function<Answer<Order>()>& find) {
    try {
        return find();
    } catch (const MySqlError&) {
        const auto wins = wins_for(stores, filter);
        if (wins.empty() || time_of(wins.front().order) < current_time() - stores.policy.overdue) throw;
        return queued_order(stores, wins.front());
    }
}

}  // namespace

Filter owned_by(const std::optional<Buyer>& buyer, Filter filter) {
    if (buyer) std::tie(filter.buyer, filter.subject) = std::tie(buyer->id, buyer->subject);
    return filter;
}

std::vector<Order> find_orders(Stores& stores, const Filter& filter) {
    // In the order in which a win moves, so that one that is stored meanwhile is not missed.
    std::vector<Order> queued;
    for (const auto& win : wins_for(stores, filter)) {
        if (find_known_order(stores, win.order, Buyer{win.buyer, win.subject})) continue;
        const auto terms = find_sale(stores.mysql, win.sale).value_or(Sale{}).terms;
        if (filter.sku && filter.sku != terms.sku) continue;
        auto& order = queued.emplace_back(queued_order(stores, win));
        order.pay_value = order.pay_value.value_or(terms.pay_value * win.quantity);
        order.sku = terms.sku;
    }
    auto orders = find_stored(stores.mysql, filter);
    for (auto& order : queued) {
        if (std::ranges::find(orders, order.id, &Order::id) == orders.end())
            orders.push_back(std::move(order));
    }
    sort_and_cut(orders, filter);
    return orders;
}

Answer<Order> find_order(Stores& stores, OrderId id, const std::optional<Buyer>& buyer) {
    const auto filter = owned_by(buyer, {.id = id, .limit = 1});
    return with_outage_cover(stores, filter, [&]() -> Answer<Order> {
        if (auto order = find_known_order(stores, id, buyer)) return std::move(*order);
        if (const auto queued = find_orders(stores, filter); !queued.empty()) return queued.front();
        // Twice, because a release between the two sides' readings can hide a queued win once.
        const bool on_its_way = may_be_on_its_way(stores, id, buyer.has_value()) ||
                                (!buyer && may_be_on_its_way(stores, id, false));
        if (auto order = find_known_order(stores, id, buyer)) return std::move(*order);
        return deny(on_its_way ? Denial::order_queued : Denial::no_such_order);
    });
}

Answer<Order> latest_order(Stores& stores, SaleId sale, const Buyer& buyer) {
    const auto filter = owned_by(buyer, {.sale = sale, .newest_first = true, .limit = 1000});
    return with_outage_cover(stores, filter, [&]() -> Answer<Order> {
        const auto orders = find_orders(stores, filter);
        if (orders.empty()) {
            // Redis has no id for a win through the Java app.
            const bool holder =
                holdings(stores.redis, locate(stores.redis, sale), {&buyer.id, 1}).front().holder;
            return deny(holder ? Denial::order_queued : Denial::no_such_order);
        }
        // Ids from one second, or from the Java app, need not be in the order of time; a held unit is the
        // latest.
        const auto held = std::ranges::find_if(orders, [](const Order& order) {
            return order.state == OrderState::queued || is_live(order.state);
        });
        return held != orders.end() ? *held : *std::ranges::max_element(orders, {}, &Order::create_time);
    });
}

}  // namespace seckill::orders
