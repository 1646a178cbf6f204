#include "orders/marks.hpp"

#include <algorithm>
#include <cassert>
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

void write_orders(Transaction& transaction, const std::ranges::range auto& ids, const Sql& update) {
    [[maybe_unused]] const auto changed =
        transaction.write({"tb_voucher_order", statement("id IN (?)", ids)}, update);
    assert(changed == std::ranges::ssize(ids));
    for (const OrderId id : ids) transaction.note_changed_order(id);
}

}  // namespace

std::set<SaleId> sales_of_orders(Reader& mysql, std::span<const OrderId> ids) {
    const auto sales = mysql.column<SaleId>(statement(sql::sales_of_orders, ids));
    return {sales.begin(), sales.end()};
}

std::set<OrderId> lock_orders(Transaction& transaction, std::span<const OrderId> ids) {
    const auto locked = transaction.column<OrderId>(statement(sql::lock_orders, ids));
    return {locked.begin(), locked.end()};
}

std::set<std::string> used_payments(Reader& mysql, std::span<const std::string_view> ids) {
    if (ids.empty()) return {};
    const auto used = mysql.column<std::string>(statement(sql::used_payments, payment_id_in(ids)));
    return {used.begin(), used.end()};
}

std::int64_t units_in(Reader& mysql, std::span<const Holder> orders) {
    return mysql.value(statement(sql::units_in_orders, orders | std::views::transform(&Holder::order)))
        .value_or(0);
}

void mark_paid(Transaction& transaction, std::span<const PaidOrder> orders, std::string_view actor) {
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
    transaction.write({"seckill_payment", payment_id_in(payment_ids)},
                      statement(sql::insert_payments, payments));
    write_orders(transaction, ids, statement(sql::mark_paid, id_cases, type_cases, actor, ids));
}

void mark_ended(Transaction& transaction, std::span<const Holder> orders, OrderState state,
                std::string_view actor) {
    const Sql time_column{state == OrderState::redeemed   ? "use_time"
                          : state == OrderState::refunded ? "refund_time"
                                                          : "end_time"};
    const auto status = status_of(state);
    const auto ids = orders | std::views::transform(&Holder::order);
    write_orders(transaction, ids,
                 statement(sql::mark_ended, status.number, status.expired, time_column, actor, ids));
}

}  // namespace seckill::orders
