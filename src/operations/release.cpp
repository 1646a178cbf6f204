#include "operations/release.hpp"

#include <set>

#include "metrics/metrics.hpp"
#include "operations/threads.hpp"
#include "records/events.hpp"
#include "records/orders.hpp"
#include "records/sales.hpp"
#include "stock/sales.hpp"

namespace seckill::operations {

std::optional<records::Release> free_units(Stores& stores, const domain::Sale& sale,
                                           std::vector<domain::Holder> orders, domain::OrderState state,
                                           std::string_view actor) {
    std::vector<domain::Win> changed;
    changed.reserve(orders.size());
    for (const auto& [buyer, order] : orders) changed.push_back({sale.id, buyer, order});
    records::mark_ended(stores.mysql, orders, state, actor);
    records::add_to_stock(stores.mysql, sale.id, std::ssize(orders));
    std::optional<records::Release> owed;
    if (!sale.retired) owed = records::owe_release(stores.mysql, sale.id, std::move(orders));
    records::append_events(stores.mysql, changed, state, actor);
    return owed;
}

void pay_releases(Stores& stores, std::span<const records::Release> releases) {
    std::vector<std::int64_t> paid;
    std::set<domain::SaleId> stuck;
    for (const auto& release : releases) {
        if (stuck.contains(release.sale)) continue;
        bool released = false;
        attempt("release_still_owed",
                [&] { released = stock::release(stores.redis, release.sale, release.orders); });
        released ? paid.push_back(release.id) : void(stuck.insert(release.sale));
    }
    records::settle_releases(stores.mysql, paid);
}

void pay_owed_releases(Stores& stores, std::optional<domain::SaleId> sale) {
    records::for_owed_releases(stores.mysql, sale, [&](auto page) { pay_releases(stores, page); });
}

bool expire_due_orders(Stores& stores) {
    constexpr std::size_t batch = 2000;
    const bool java_stores =
        stores.policy.shared || stores.queues.options().format == domain::MessageFormat::hmdp;
    std::int64_t expired = 0;
    for (const auto id : records::sales_with_due_orders(stores.mysql, java_stores)) {
        std::int64_t count = 0;
        std::optional<records::Release> owed;
        stores.mysql.transact([&] {
            const auto sale = records::lock_sale(stores.mysql, id);
            auto due = records::lock_due_orders(stores.mysql, id, batch);
            count = sale ? std::ssize(due) : 0;
            owed = count == 0 ? std::nullopt
                              : free_units(stores, *sale, std::move(due), domain::OrderState::expired,
                                           domain::by_system);
            return true;
        });
        expired += count;
        metrics::all().expired.add(count);
        if (owed) pay_releases(stores, {&*owed, 1});
    }
    return expired > 0;
}

}  // namespace seckill::operations
