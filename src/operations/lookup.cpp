#include "operations/lookup.hpp"

#include <algorithm>

#include "records/sales.hpp"
#include "records/vouchers.hpp"
#include "stock/holders.hpp"
#include "stock/sales.hpp"

namespace seckill::operations {
namespace {

using domain::Order;
using domain::OrderState;

/// Showing it tells the buyer of the win, so the replicas must have it.
Order queued_order(Stores& stores, const domain::Win& win) {
    stock::wins_of(stores.redis, win.buyer, win.sale, stock::Replicas::await);
    return {.id = win.order, .sale = win.sale, .buyer = win.buyer, .create_time = time_of(win.order)};
}

/// The buyer's wins in Redis that fit the filter.
std::vector<domain::Win> wins_for(Stores& stores, const records::OrderFilter& filter) {
    if (!filter.buyer || filter.payment_id || filter.state.value_or(OrderState::queued) != OrderState::queued)
        return {};
    auto wins = stock::wins_of(stores.redis, *filter.buyer, filter.sale, stock::Replicas::ignore);
    std::erase_if(wins, [&](const domain::Win& win) {
        const bool passed =
            filter.after && (filter.newest_first ? win.order >= *filter.after : win.order <= *filter.after);
        return passed || filter.id.value_or(win.order) != win.order;
    });
    return wins;
}

/// Whether some sale that was selling at the id's time has wins that MySQL lacks. `asked_redis` leaves out
/// the sales for which Redis's holders have given the exact answer already.
bool may_be_on_its_way(Stores& stores, domain::OrderId id, bool asked_redis) {
    constexpr std::chrono::days zones{1};  // The Java app's ids carry its wall clock.
    const auto now = domain::now();
    if (time_of(id) > now + zones) return false;
    bool backlog = false;
    records::for_unretired_sales(stores.mysql, [&](std::span<const domain::Sale> sales) {
        const auto states = stock::try_inspect(stores.redis, sales);
        for (std::size_t at = 0; at < sales.size(); ++at) {
            const auto& live = states[at];
            if (time_of(id) < std::min(sales[at].window.begin, now) - zones) continue;
            // A win that the Java app lost stays queued for good.
            if (live && live->shared && time_of(id) > sales[at].window.end + zones) continue;
            backlog = backlog || !live || !live->whole() ||
                      (live->stock != sales[at].stock && (live->shared || !asked_redis));
        }
    });
    return backlog;
}

std::optional<Order> find_known_order(Stores& stores, domain::OrderId id,
                                      std::optional<domain::BuyerId> buyer) {
    const auto orders = records::find_orders(stores.mysql, {.id = id, .buyer = buyer, .limit = 1});
    return orders.empty() ? std::nullopt : std::optional{orders.front()};
}

/// A fresh win can be shown while MySQL is away, which is when it stays queued for longest.
domain::Answer<Order> with_outage_cover(Stores& stores, const records::OrderFilter& filter,
                                        const std::function<domain::Answer<Order>()>& find) {
    try {
        return find();
    } catch (const records::Error&) {
        const auto wins = wins_for(stores, filter);
        if (wins.empty() || time_of(wins.front().order) < domain::now() - stores.policy.overdue) throw;
        return queued_order(stores, wins.front());
    }
}

}  // namespace

std::vector<Order> find_orders(Stores& stores, const records::OrderFilter& filter) {
    // In the order in which a win moves, so that one that is stored meanwhile is not missed.
    std::vector<Order> queued;
    for (const auto& win : wins_for(stores, filter)) {
        if (find_known_order(stores, win.order, win.buyer)) continue;
        const auto voucher = records::find_vouchers(stores.mysql, {&win.sale, 1});
        auto& order = queued.emplace_back(queued_order(stores, win));
        if (!voucher.empty()) order.pay_value = voucher.front().pay_value;
    }
    auto orders = records::find_orders(stores.mysql, filter);
    for (auto& order : queued) {
        if (std::ranges::find(orders, order.id, &Order::id) == orders.end())
            orders.push_back(std::move(order));
    }
    records::sort_and_cut(orders, filter);
    return orders;
}

domain::Answer<Order> find_order(Stores& stores, domain::OrderId id, std::optional<domain::BuyerId> buyer) {
    const records::OrderFilter filter{.id = id, .buyer = buyer, .limit = 1};
    return with_outage_cover(stores, filter, [&]() -> domain::Answer<Order> {
        if (auto order = find_known_order(stores, id, buyer)) return std::move(*order);
        if (const auto queued = find_orders(stores, filter); !queued.empty()) return queued.front();
        // Twice, because a release between the two sides' readings can hide a queued win once.
        const bool on_its_way = may_be_on_its_way(stores, id, buyer.has_value()) ||
                                (!buyer && may_be_on_its_way(stores, id, false));
        if (auto order = find_known_order(stores, id, buyer)) return std::move(*order);
        return deny(on_its_way ? domain::Denial::order_queued : domain::Denial::no_such_order);
    });
}

domain::Answer<Order> latest_order(Stores& stores, domain::SaleId sale, domain::BuyerId buyer) {
    const records::OrderFilter filter{.sale = sale, .buyer = buyer, .newest_first = true, .limit = 1000};
    return with_outage_cover(stores, filter, [&]() -> domain::Answer<Order> {
        const auto orders = find_orders(stores, filter);
        if (orders.empty()) {
            // Redis has no id for a win through the Java app.
            const bool holder = stock::holdings(stores.redis, sale, {&buyer, 1}).front().holder;
            return deny(holder ? domain::Denial::order_queued : domain::Denial::no_such_order);
        }
        // Ids from one second, or from the Java app, need not be in the order of time; a held unit is the
        // latest.
        const auto held = std::ranges::find_if(orders, [](const Order& order) {
            return order.state == OrderState::queued || is_live(order.state);
        });
        return held != orders.end() ? *held : *std::ranges::max_element(orders, {}, &Order::create_time);
    });
}

}  // namespace seckill::operations
