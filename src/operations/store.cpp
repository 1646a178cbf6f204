#include "operations/store.hpp"

#include <algorithm>
#include <iterator>
#include <stdexcept>
#include <vector>

#include "metrics/log.hpp"
#include "metrics/metrics.hpp"
#include "records/census.hpp"
#include "records/intake.hpp"
#include "stock/holders.hpp"

namespace seckill::operations {
namespace {

/// Returns how many of one sale's wins it stored.
std::size_t store_from_redis(Stores& stores, std::span<const domain::Win> wins, domain::Instant now) {
    const auto stored = store(stores.mysql, wins).accepted;
    const auto overdue = std::ranges::count_if(
        stored, [&](const domain::Win& win) { return time_of(win.order) < now - stores.policy.overdue; });
    metrics::all().overdue.add(overdue);
    if (overdue > 0) log::warn("overdue_orders_stored", {{"sale", wins.front().sale}, {"orders", overdue}});
    return stored.size();
}

}  // namespace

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

void store_holders(Stores& stores, domain::SaleId sale,
                   const std::function<void(std::span<const domain::Holder>)>& after_chunk) {
    const auto began = domain::now();
    stock::scan_order_ids(stores.redis, sale, stock::Replicas::await, [&](auto holders) {
        store_from_redis(stores, records::without_row(stores.mysql, sale, holders), began);
        after_chunk(holders);
    });
}

bool store_stragglers(Stores& stores, domain::SaleId sale, domain::Instant won_before,
                      const std::stop_token& stop) {
    const auto began = domain::now();
    // Reading an id off the index costs MySQL a small part of looking it up. These fit in 8 MiB.
    constexpr std::size_t most_known_ids = 1'000'000;
    const auto known = records::newest_order_ids(stores.mysql, sale, most_known_ids);
    const auto is_unknown = [&](const domain::Holder& holder) {
        return !std::ranges::binary_search(known, holder.order, std::greater{});
    };
    const auto is_on_its_way = [&](const domain::Win& win) { return time_of(win.order) >= won_before; };

    bool found = false;
    stock::scan_order_ids(stores.redis, sale, stock::Replicas::await, [&](auto holders) {
        if (stop.stop_requested()) throw std::runtime_error{"the keeper was stopped"};
        std::vector<domain::Holder> unknown;
        std::ranges::copy_if(holders, std::back_inserter(unknown), is_unknown);
        auto missing = records::without_row(stores.mysql, sale, unknown);
        const bool some_on_their_way = std::erase_if(missing, is_on_its_way) > 0;
        if (store_from_redis(stores, missing, began) > 0 || some_on_their_way) found = true;
    });
    return found;
}

}  // namespace seckill::operations
