#include "orders/displace.hpp"

#include <vector>

#include "base/log.hpp"
#include "orders/events.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {

void displace(Transaction& transaction, std::span<const OrderId> ids) {
    if (ids.empty()) return;
    std::vector<Claim> orders;
    Removal removal{"tb_voucher_order", "id"};
    transaction.query(statement(sql::displaced_orders, ids), [&](Row row) {
        auto& order = orders.emplace_back();
        std::string payment_id;
        row.read(order.sale, order.buyer, order.order, payment_id);
        removal.ids.push_back(number(order.order));
        log::warn_always("order_rejected", {{"order", order.order},
                                            {"sale", order.sale},
                                            {"buyer", order.buyer},
                                            {"reason", "displaced"},
                                            {"payment", payment_id}});
    });
    transaction.write({"seckill_rejected_order", statement("id IN (?)", ids)},
                      statement(sql::reject_displaced_orders, ids));
    transaction.remove(std::move(removal));
    append_events(transaction, orders, OrderState::rejected, by_system);
    transaction.end_entry();
}

}  // namespace seckill::orders
