#include "operations/store.hpp"

#include <algorithm>
#include <iterator>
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

bool store_holders(Stores& stores, domain::SaleId sale,
                   const std::function<void(std::span<const domain::Holder>)>& after_chunk,
                   const Shortcuts& shortcuts) {
    const auto overdue_before = domain::now() - stores.policy.overdue;
    const auto is_overdue = [&](const domain::Win& win) { return time_of(win.order) < overdue_before; };
    const auto is_unknown = [&](const domain::Holder& holder) {
        return !std::ranges::binary_search(shortcuts.stored, holder.order, std::greater{});
    };
    const auto is_on_its_way = [&](const domain::Win& win) {
        return time_of(win.order) >= shortcuts.won_before;
    };
    bool found = false;
    std::int64_t overdue = 0;
    stock::scan_order_ids(stores.redis, sale, stock::Replicas::await, [&](auto holders) {
        std::vector<domain::Holder> unknown;
        std::ranges::copy_if(holders, std::back_inserter(unknown), is_unknown);
        auto missing = records::without_row(stores.mysql, sale, unknown);
        const auto left = std::erase_if(missing, is_on_its_way);
        const auto stored = store(stores.mysql, missing).accepted;
        found = found || left > 0 || !stored.empty();
        overdue += std::ranges::count_if(stored, is_overdue);
        after_chunk(holders);
    });
    metrics::all().overdue.add(overdue);
    if (overdue > 0) log::warn("overdue_orders_stored", {{"sale", sale}, {"orders", overdue}});
    return found;
}

}  // namespace seckill::operations
