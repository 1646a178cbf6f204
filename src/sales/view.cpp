#include "sales/view.hpp"

#include <algorithm>

#include "orders/census.hpp"
#include "orders/owed.hpp"
#include "orders/takings.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::sales {

std::vector<SaleView> view_sales(Stores& stores, std::span<const Sale> sales) {
    const auto live = try_inspect(stores.redis, sales);
    auto owed = orders::owed_units(stores.mysql);
    std::vector<SaleId> ids;
    for (const auto& sale : sales) ids.push_back(sale.id);
    auto takings = orders::takings_of_sales(stores.mysql, ids);

    std::vector<SaleView> views;
    for (std::size_t at = 0; at < sales.size(); ++at) {
        const auto& sale = sales[at];
        auto& view = views.emplace_back(SaleView{.sale = sale,
                                                 .standing = standing_of(sale, live[at]),
                                                 .loaded = live[at] && live[at]->consistent(),
                                                 .outbox = live[at] ? live[at]->outbox : 0,
                                                 .owed = owed[sale.id],
                                                 .takings = takings[sale.id]});
        view.queued = std::max<std::int64_t>(0, sale.stock - view.standing.own_stock - view.owed);
    }
    return views;
}

std::vector<SaleView> search_sales(Stores& stores, const SaleFilter& filter, std::optional<SaleState> state,
                                   std::optional<SaleId> before, std::size_t limit) {
    std::vector<SaleView> found;
    while (found.size() < limit) {
        const auto page = list_sales(stores.mysql, filter, before, state ? 1000 : limit - found.size());
        if (page.empty()) break;
        for (auto& view : view_sales(stores, page)) {
            if (found.size() < limit && state.value_or(view.standing.state) == view.standing.state)
                found.push_back(std::move(view));
        }
        before = page.back().id;
    }
    return found;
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
        // `queued` counts units, and this counts orders.
        auto& queued = view->orders[OrderState::queued] = view->queued;
        if (view->sale.ruled && queued > 0) {
            std::int64_t live = 0;
            for (const auto& [state, count] : view->orders) live += is_live(state) ? count : 0;
            queued = std::clamp<std::int64_t>(inspect(stores.redis, view->sale.key_tag()).holders - live, 0,
                                              queued);
        }
    }
    return view;
}

}  // namespace seckill::sales
