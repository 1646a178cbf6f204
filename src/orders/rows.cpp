#include "orders/rows.hpp"

#include <algorithm>
#include <limits>

#include "orders/status.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

struct IdRange {
    std::int64_t low = 0;
    std::int64_t high = std::numeric_limits<std::int64_t>::max();

    void narrow_to(OrderId id) {
        low = std::max(low, number(id));
        high = std::min(high, number(id));
    }
};

/// Nothing if no order can match.
std::optional<IdRange> ids_to_search(MySql& mysql, const Filter& filter) {
    IdRange range;
    if (filter.after && filter.newest_first) {
        range.high = number(*filter.after) - 1;
    } else if (filter.after) {
        if (number(*filter.after) == range.high) return std::nullopt;
        range.low = number(*filter.after) + 1;
    }
    if (filter.id) range.narrow_to(*filter.id);
    if (filter.payment_id) {
        const auto paid = order_of_payment(mysql, *filter.payment_id);
        if (!paid) return std::nullopt;
        range.narrow_to(*paid);
    }
    return range;
}

/// Left to itself, MariaDB reads each page of a sale from the sale's first order.
Sql index_for(const Filter& filter) {
    if (!filter.sale || filter.buyer || filter.id || filter.payment_id) return {};
    return {filter.state ? "FORCE INDEX (seckill_by_sale, seckill_by_deadline)"
                         : "FORCE INDEX (seckill_by_sale)"};
}

Order read_order(Row row) {
    Order order;
    Status status;
    row.read(order.id, order.sale, order.buyer, status.number, status.expired, order.pay_value,
             order.payment_id, order.pay_type, order.create_time, order.pay_by, order.pay_time,
             order.use_time, order.refund_time, order.end_time, order.paid_by, order.ended_by, order.quantity,
             order.subject, order.sku);
    order.state = state_of(status);
    return order;
}

std::vector<Order> select_stored(MySql& mysql, const Filter& filter) {
    const auto range = ids_to_search(mysql, filter);
    if (!range) return {};
    const auto status = status_of(filter.state.value_or(OrderState::unpaid));
    const auto select = [&](std::string_view query) {
        return statement(
            query, range->low, range->high, filter.sale, filter.buyer,
            Sql{filter.newest_first ? "DESC" : "ASC"}, filter.limit,
            filter.state ? std::optional{status.number} : std::nullopt, status.expired, index_for(filter),
            statement(sql::further_conditions, filter.subject, filter.sku, filter.from, filter.to));
    };

    std::vector<Order> orders;
    if (status.number != 0)
        mysql.query(select(sql::select_orders), [&](Row row) { orders.push_back(read_order(row)); });
    const bool found = filter.id && !orders.empty();
    if (found || filter.payment_id || filter.state.value_or(OrderState::rejected) != OrderState::rejected)
        return orders;

    mysql.query(select(sql::select_rejected_orders), [&](Row row) {
        auto& order = orders.emplace_back(Order{.state = OrderState::rejected});
        row.read(order.id, order.sale, order.buyer, order.create_time, order.quantity, order.subject,
                 order.sku);
    });
    sort_and_cut(orders, filter);
    return orders;
}

}  // namespace

std::vector<Order> find_stored(MySql& mysql, const Filter& filter) {
    if (!filter.sku || filter.sale || filter.buyer || filter.id || filter.payment_id)
        return select_stored(mysql, filter);
    // Asked at once, MySQL would sort all orders of the sku for each page. Each sale's are in order already.
    std::vector<Order> orders;
    auto of_sale = filter;
    for (const auto sale : mysql.column<SaleId>(statement(sql::sales_with_sku, filter.sku))) {
        of_sale.sale = sale;
        std::ranges::move(select_stored(mysql, of_sale), std::back_inserter(orders));
        sort_and_cut(orders, filter);
    }
    return orders;
}

void sort_and_cut(std::vector<Order>& orders, const Filter& filter) {
    std::ranges::sort(orders, [&](const auto& left, const auto& right) {
        if (left.id == right.id) return left.state < right.state;  // `rejected` is the last state.
        return filter.newest_first ? left.id > right.id : left.id < right.id;
    });
    orders.resize(std::min(orders.size(), filter.limit));
}

std::optional<OrderId> order_of_payment(MySql& mysql, std::string_view payment_id) {
    return mysql.value<OrderId>(statement(sql::order_of_payment, payment_id));
}

void lock_order(MySql& mysql, OrderId id) {
    mysql.value(statement(sql::lock_order, id));
}

std::int64_t units_in(MySql& mysql, std::span<const Holder> orders) {
    return mysql.value(statement(sql::units_in_orders, orders | std::views::transform(&Holder::order)))
        .value_or(0);
}

void mark_paid(MySql& mysql, const Order& order, const Payment& payment, std::string_view actor) {
    mysql.execute(statement(sql::insert_payment, payment.id, order.id, order.sale));
    mysql.execute(statement(sql::mark_paid, payment.id, payment.type, actor, order.id));
    mysql.changes().rows.push_back({"tb_voucher_order", statement("id = ?", order.id)});
    mysql.changes().rows.push_back(
        {"seckill_payment", statement("payment_id = CAST(? AS BINARY)", payment.id)});
}

void mark_ended(MySql& mysql, std::span<const Holder> orders, OrderState state, std::string_view actor) {
    const Sql time_column{state == OrderState::redeemed   ? "use_time"
                          : state == OrderState::refunded ? "refund_time"
                                                          : "end_time"};
    const auto status = status_of(state);
    const auto ids = orders | std::views::transform(&Holder::order);
    mysql.execute(statement(sql::mark_ended, status.number, status.expired, time_column, actor, ids));
    mysql.changes().rows.push_back({"tb_voucher_order", statement("id IN (?)", ids)});
}

}  // namespace seckill::orders
