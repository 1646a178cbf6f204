#include "operations/store.hpp"

#include <algorithm>
#include <vector>

#include "metrics/log.hpp"
#include "metrics/metrics.hpp"
#include "records/intake.hpp"
#include "stock/holders.hpp"

namespace seckill::operations {

domain::Intake store(records::Connection& mysql, std::span<const domain::Win> wins) {
    auto intake = records::take_in(mysql, wins);
    metrics::all().stored.add(std::ssize(intake.accepted));
    metrics::all().rejected.add(std::ssize(intake.rejected));
    for (const auto& [win, reason] : intake.rejected) {
        log::warn("order_rejected",
                  {{"order", win.order}, {"sale", win.sale}, {"buyer", win.buyer}, {"reason", reason}});
    }
    return intake;
}

std::int64_t store_holders(Stores& stores, domain::SaleId sale,
                           const std::function<void(std::span<const domain::Holder>)>& after_chunk) {
    const auto overdue_before = domain::now() - stores.policy.overdue;
    const auto is_overdue = [&](const domain::Win& win) { return time_of(win.order) < overdue_before; };
    std::int64_t stored = 0;
    std::int64_t overdue = 0;
    stock::scan_order_ids(
        stores.redis, sale, stock::Replicas::await, [&](std::span<const domain::Holder> holders) {
            const auto intake = store(stores.mysql, records::without_row(stores.mysql, sale, holders));
            stored += std::ssize(intake.accepted);
            overdue += std::ranges::count_if(intake.accepted, is_overdue);
            after_chunk(holders);
        });
    metrics::all().overdue.add(overdue);
    if (overdue > 0) log::warn("overdue_orders_stored", {{"sale", sale}, {"orders", overdue}});
    return stored;
}

}  // namespace seckill::operations
