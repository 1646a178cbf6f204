#include "operations/release.hpp"

#include <set>

#include "metrics/metrics.hpp"
#include "operations/threads.hpp"
#include "records/events.hpp"
#include "records/orders.hpp"
#include "records/sales.hpp"
#include "stock/sales.hpp"

namespace seckill::operations {
namespace {

constexpr std::int64_t expiry_batch = 2000;

/// Returns how many orders expired.
std::int64_t expire_batch(Stores& stores, domain::SaleId id) {
    std::int64_t count = 0;
    std::optional<records::Release> owed;
    stores.mysql.transact([&] {
        const auto sale = records::lock_sale(stores.mysql, id);
        auto due = records::lock_due_orders(stores.mysql, id, expiry_batch);
        count = sale ? std::ssize(due) : 0;
        owed = count == 0 ? std::nullopt
                          : free_units(stores, *sale, std::move(due), domain::OrderState::expired,
                                       domain::by_system);
        return true;
    });
    metrics::all().expired.add(count);
    if (owed) pay_releases(stores, {&*owed, 1});
    return count;
}

}  // namespace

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
    const bool java_stores =
        stores.policy.shared || stores.queues.options().format == domain::MessageFormat::hmdp;
    auto sales = records::sales_with_due_orders(stores.mysql, java_stores);
    bool expired = false;
    // Finding the sales reads every due order, so it is done once for several turns.
    for (int turn = 0; turn < 10 && !sales.empty(); ++turn) {
        std::erase_if(sales, [&](domain::SaleId id) {
            std::int64_t count = 0;
            // One sale that fails must not hold up those after it.
            attempt("expiry_failed", [&] { count = expire_batch(stores, id); });
            expired = expired || count > 0;
            return count < expiry_batch;
        });
    }
    return expired;
}

}  // namespace seckill::operations
