#include "orders/displace.hpp"

#include <vector>

#include "base/log.hpp"
#include "model/history.hpp"
#include "orders/events.hpp"
#include "orders/many_rows.hpp"
#include "orders/status.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {

std::set<SaleId> displace(Transaction& transaction, std::span<const OrderId> ids) {
    std::set<SaleId> sales;
    if (ids.empty()) return sales;
    std::vector<Claim> orders;
    transaction.query(statement(sql::displaced_orders, ids), [&](Row row) {
        auto& order = orders.emplace_back();
        std::string payment_id;
        row.read(order.sale, order.buyer, order.order, payment_id);
        sales.insert(order.sale);
        log::error("order_rejected", {{"order", order.order},
                                      {"sale", order.sale},
                                      {"buyer", order.buyer},
                                      {"reason", "displaced"},
                                      {"payment", payment_id}});
    });
    // Not for the journal, because a later backup may have what really became of them.
    transaction.write(Unjournalled::recomputed, statement(sql::reject_displaced_orders, ids));
    transaction.write(Unjournalled::recomputed, statement(sql::list_payments_as_stray, ids));
    transaction.write(Unjournalled::recomputed, statement(sql::delete_displaced_orders, ids));
    append_events(transaction, orders, OrderState::rejected, by_system);
    transaction.end_entry();
    return sales;
}

void displace_part(Transaction& transaction, OrderId id, std::int64_t kept_units, Instant now) {
    auto order = OrdersById{transaction, {&id, 1}, Rejected::skip}.all().front();
    const auto units = order.live_units() - kept_units;
    log::error("refund_lost", {{"order", id}, {"sale", order.sale}, {"units", units}});
    order.refunded_quantity += units;
    order.redeemed_quantity = std::min(order.redeemed_quantity, kept_units);
    if (order.state != OrderState::unpaid)
        order.state = order.open_units() > 0 ? OrderState::paid : OrderState::redeemed;
    order.later_changes.push_back({.cause = Cause::refund,
                                   .state = order.state,
                                   .time = now,
                                   .by = std::string{by_system},
                                   .units = units,
                                   .amount = 0,
                                   .reason = "MySQL lost this refund, and its amount"});
    transaction.write(
        Unjournalled::recomputed,
        statement(sql::lower_displaced_order, status_of(order.state).number, order.redeemed_quantity,
                  order.refunded_quantity, pack_changes(order.later_changes), id));
}

}  // namespace seckill::orders
