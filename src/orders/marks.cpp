#include "orders/marks.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "orders/status.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

/// Payment ids are compared byte by byte.
Sql payment_id_in(std::span<const std::string_view> ids) {
    const auto as_bytes = [](std::string_view id) { return Sql{"X'" + to_hex(id) + "'"}; };
    return statement("payment_id IN (?)", ids | std::views::transform(as_bytes));
}

void note_orders(MySql& mysql, const std::ranges::range auto& ids) {
    auto& changes = mysql.changes();
    changes.rows.push_back({"tb_voucher_order", statement("id IN (?)", ids)});
    for (const OrderId id : ids) changes.newest_order = std::max(changes.newest_order, id);
}

}  // namespace

std::set<SaleId> sales_of_orders(MySql& mysql, std::span<const OrderId> ids) {
    const auto sales = mysql.column<SaleId>(statement(sql::sales_of_orders, ids));
    return {sales.begin(), sales.end()};
}

std::set<OrderId> lock_orders(MySql& mysql, std::span<const OrderId> ids) {
    const auto locked = mysql.column<OrderId>(statement(sql::lock_orders, ids));
    return {locked.begin(), locked.end()};
}

std::set<std::string> used_payments(MySql& mysql, std::span<const std::string_view> ids) {
    if (ids.empty()) return {};
    const auto used = mysql.column<std::string>(statement(sql::used_payments, payment_id_in(ids)));
    return {used.begin(), used.end()};
}

std::int64_t units_in(MySql& mysql, std::span<const Holder> orders) {
    return mysql.value(statement(sql::units_in_orders, orders | std::views::transform(&Holder::order)))
        .value_or(0);
}

void mark_paid(MySql& mysql, std::span<const PaidOrder> orders, std::string_view actor) {
    std::vector<OrderId> ids;
    std::vector<std::string_view> payment_ids;
    std::vector<std::tuple<std::string_view, OrderId, SaleId>> payments;
    Sql id_cases;
    Sql type_cases;
    for (const auto& [order, payment] : orders) {
        ids.push_back(order.order);
        payment_ids.push_back(payment.id);
        payments.emplace_back(payment.id, order.order, order.sale);
        id_cases.text += statement(" WHEN ? THEN ?", order.order, payment.id).text;
        if (payment.type) type_cases.text += statement(" WHEN ? THEN ?", order.order, payment.type).text;
    }
    mysql.execute(statement(sql::insert_payments, payments)
                      .then(statement(sql::mark_paid, id_cases, type_cases, actor, ids)));
    note_orders(mysql, ids);
    mysql.changes().rows.push_back({"seckill_payment", payment_id_in(payment_ids)});
}

void mark_ended(MySql& mysql, std::span<const Holder> orders, OrderState state, std::string_view actor) {
    const Sql time_column{state == OrderState::redeemed   ? "use_time"
                          : state == OrderState::refunded ? "refund_time"
                                                          : "end_time"};
    const auto status = status_of(state);
    const auto ids = orders | std::views::transform(&Holder::order);
    mysql.execute(statement(sql::mark_ended, status.number, status.expired, time_column, actor, ids));
    note_orders(mysql, ids);
}

}  // namespace seckill::orders
