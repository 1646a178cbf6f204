#include "operations/sales.hpp"

#include <algorithm>

#include "operations/threads.hpp"
#include "operations/upkeep.hpp"
#include "records/census.hpp"
#include "records/releases.hpp"
#include "records/sales.hpp"
#include "records/vouchers.hpp"
#include "stock/sales.hpp"

namespace seckill::operations {
namespace {

/// Keys under a new id are left from another database, whose buyers are not ours. A removal that timed out
/// could still strike the running sale, so it is sent only if needed, and its failure gives the id up.
void remove_foreign_keys(Stores& stores, domain::SaleId id) {
    domain::LiveSale live;
    attempt("old_keys_not_seen", [&] { live = stock::inspect(stores.redis, id); });
    if (live.known || live.stock || live.closed || live.holders + live.order_ids + live.outbox > 0)
        stock::remove(stores.redis, id);
}

}  // namespace

domain::Answer<domain::SaleId> create_voucher(Stores& stores, const domain::Voucher& voucher,
                                              const std::optional<domain::Terms>& terms,
                                              const std::optional<records::RequestKey>& key) {
    if (terms) check(terms->window);
    const auto created = records::once(stores.mysql, key, [&]() -> domain::Answer<std::int64_t> {
        const auto id = records::insert_voucher(stores.mysql, voucher);
        if (terms) {
            records::insert_sale(stores.mysql, id, *terms);
            remove_foreign_keys(stores, id);
        }
        return number(id);
    });
    if (!created) return tl::unexpected{created.error()};
    const domain::SaleId id{*created};
    if (terms) attempt("sale_not_loaded", [&] { tend(stores, id); });
    return id;
}

domain::Answer<domain::Sale> lock_unretired_sale(Stores& stores, domain::SaleId id) {
    const auto sale = records::lock_sale(stores.mysql, id);
    if (!sale) return deny(domain::Denial::no_such_sale);
    if (sale->retired) return deny(domain::Denial::retired);
    return *sale;
}

domain::Answer<void> edit_sale(Stores& stores, domain::SaleId id, const domain::SaleEdit& edit) {
    return stores.mysql.decide([&]() -> domain::Answer<void> {
        auto sale = lock_unretired_sale(stores, id);
        if (!sale) return tl::unexpected{sale.error()};
        records::update_texts(stores.mysql, id, edit);
        if (!edit.begin && !edit.end && !edit.paused) return {};

        if (edit.begin || edit.end) {
            sale->window = {edit.begin.value_or(sale->window.begin), edit.end.value_or(sale->window.end)};
            check(sale->window);
            records::update_window(stores.mysql, *sale);
        }
        sale->paused = edit.paused.value_or(sale->paused);
        ++sale->revision;
        records::update_sale(stores.mysql, *sale);
        // Before the commit, so that a pause that was answered with yes has taken effect.
        stock::configure(stores.redis, *sale);
        return {};
    });
}

std::vector<SaleView> view_sales(Stores& stores, std::span<const domain::Sale> sales) {
    std::vector<domain::SaleId> ids;
    for (const auto& sale : sales) ids.push_back(sale.id);
    const auto live = stock::try_inspect(stores.redis, sales);
    const auto vouchers = records::find_vouchers(stores.mysql, ids);
    auto owed = records::owed_units(stores.mysql);

    std::vector<SaleView> views;
    for (std::size_t at = 0; at < sales.size(); ++at) {
        const auto& sale = sales[at];
        const auto voucher = std::ranges::find(vouchers, sale.id, &domain::Voucher::id);
        auto& view = views.emplace_back(
            SaleView{.voucher = voucher == vouchers.end() ? domain::Voucher{.id = sale.id} : *voucher,
                     .sale = sale,
                     .standing = standing_of(sale, live[at]),
                     .loaded = live[at] && live[at]->whole(),
                     .outbox = live[at] ? live[at]->outbox : 0,
                     .owed = owed[sale.id]});
        view.queued = std::max<std::int64_t>(0, sale.stock - view.standing.stock - view.owed);
    }
    return views;
}

domain::Answer<SaleView> view_sale(Stores& stores, domain::SaleId id) {
    const auto sale = records::find_sale(stores.mysql, id);
    if (!sale) return deny(domain::Denial::no_such_sale);
    return view_sales(stores, {&*sale, 1}).front();
}

domain::Answer<SaleView> describe_sale(Stores& stores, domain::SaleId id) {
    auto view = view_sale(stores, id);
    if (view) {
        view->orders = records::count_states(stores.mysql, id);
        view->orders[domain::OrderState::queued] = view->queued;
    }
    return view;
}

}  // namespace seckill::operations
