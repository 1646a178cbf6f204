#include "orders/displace.hpp"

#include <vector>

#include "base/log.hpp"
#include "orders/events.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {

void displace(Transaction& transaction, std::span<const OrderId> ids) {
    if (ids.empty()) return;
    std::vector<Claim> orders;
    transaction.query(statement(sql::displaced_orders, ids), [&](Row row) {
        auto& order = orders.emplace_back();
        std::string payment_id;
        row.read(order.sale, order.buyer, order.order, payment_id);
        log::warn_always("order_rejected", {{"order", order.order},
                                            {"sale", order.sale},
                                            {"buyer", order.buyer},
                                            {"reason", "displaced"},
                                            {"payment", payment_id}});
    });
    // Not for the journal, because a later backup may have what really became of them.
    transaction.write(Unjournalled::recomputed, statement(sql::reject_displaced_orders, ids));
    transaction.write(Unjournalled::recomputed, statement(sql::delete_displaced_orders, ids));
    append_events(transaction, orders, OrderState::rejected, by_system);
    transaction.end_entry();
}

}  // namespace seckill::orders
