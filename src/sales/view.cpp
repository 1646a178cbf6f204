#include "sales/view.hpp"

#include <algorithm>

#include "orders/census.hpp"
#include "orders/owed.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {

std::vector<SaleView> view_sales(Stores& stores, std::span<const Sale> sales) {
    const auto live = try_inspect(stores.redis, sales);
    auto owed = orders::owed_units(stores.mysql);

    std::vector<SaleView> views;
    for (std::size_t at = 0; at < sales.size(); ++at) {
        const auto& sale = sales[at];
        auto& view = views.emplace_back(SaleView{.sale = sale,
                                                 .standing = standing_of(sale, live[at]),
                                                 .loaded = live[at] && live[at]->consistent(),
                                                 .outbox = live[at] ? live[at]->outbox : 0,
                                                 .owed = owed[sale.id]});
        view.queued = std::max<std::int64_t>(0, sale.stock - view.standing.stock - view.owed);
    }
    return views;
}

Answer<SaleView> view_sale(Stores& stores, SaleId id) {
    const auto sale = find_sale(stores.mysql, id);
    if (!sale) return deny(Denial::no_such_sale);
    return view_sales(stores, {&*sale, 1}).front();
}

Answer<SaleView> describe_sale(Stores& stores, SaleId id) {
    auto view = view_sale(stores, id);
    if (view) {
        view->orders = orders::count_states(stores.mysql, id);
        view->orders[OrderState::queued] = view->queued;
    }
    return view;
}

}  // namespace seckill::sales
