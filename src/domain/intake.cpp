#include "domain/intake.hpp"

#include <tuple>
#include <utility>

#include <boost/unordered/unordered_flat_set.hpp>

namespace seckill::domain {

Intake plan_intake(std::span<const Win> wins, Ledger ledger) {
    boost::unordered_flat_set<std::tuple<OrderId, SaleId, BuyerId>> known(wins.size());
    boost::unordered_flat_set<OrderId> used_ids(wins.size());
    boost::unordered_flat_set<std::pair<SaleId, BuyerId>> holders(wins.size());
    for (const auto& win : ledger.stored) {
        known.emplace(win.order, win.sale, win.buyer);
        used_ids.insert(win.order);
    }
    for (const auto& win : ledger.rejected) known.emplace(win.order, win.sale, win.buyer);
    for (const auto& win : ledger.live) holders.emplace(win.sale, win.buyer);

    Intake intake;
    for (const auto& win : wins) {
        if (!known.emplace(win.order, win.sale, win.buyer).second) continue;
        const auto sale = ledger.sales.find(win.sale);
        if (sale == ledger.sales.end()) {
            intake.rejected.push_back({win, "no_such_sale"});
            continue;
        }
        auto& room = sale->second;
        const std::string_view fault = used_ids.contains(win.order)              ? "id_conflict"
                                       : holders.contains({win.sale, win.buyer}) ? "duplicate"
                                       : room.stock <= 0                         ? "sold_out"
                                                                                 : "";
        if (fault.empty()) {
            --room.stock;
            used_ids.insert(win.order);
            holders.emplace(win.sale, win.buyer);
            intake.accepted.push_back(win);
        } else {
            intake.rejected.push_back({win, fault});
        }
        const bool late = win.generation != 0 && win.generation < room.generation;
        if (late || !fault.empty()) intake.to_rebuild.insert(win.sale);
    }
    return intake;
}

}  // namespace seckill::domain
