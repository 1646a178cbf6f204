#include "operations/lost_wins.hpp"

#include "metrics/log.hpp"
#include "records/orders.hpp"
#include "records/sales.hpp"
#include "stock/holders.hpp"

namespace seckill::operations {

void report_if_lost(Stores& stores, const domain::Win& win) {
    if (stock::holdings(stores.redis, win.sale, {&win.buyer, 1}).front().order == win.order) return;
    stores.mysql.transact([&] {
        auto sale = records::lock_sale(stores.mysql, win.sale);
        if (!sale || !records::find_orders(stores.mysql, {.id = win.order}).empty()) return false;
        log::warn("wins_lost", {{"sale", win.sale}, {"last_order", win.order}, {"buyer", win.buyer}});
        sale->needs_rebuild = true;
        records::update_sale(stores.mysql, *sale);
        return true;
    });
}

}  // namespace seckill::operations
