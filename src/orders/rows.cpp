#include "orders/rows.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <ranges>
#include <stdexcept>
#include <tuple>

#include "model/history.hpp"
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
std::optional<IdRange> ids_to_search(Reader& mysql, const Filter& filter) {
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

Sql won_between(std::optional<Instant> from, std::optional<Instant> to) {
    if (!from && !to) return {"TRUE"};
    const auto lowest_id = [](std::optional<Instant> time) {
        return make_order_id(std::chrono::floor<std::chrono::seconds>(time.value_or(order_id_epoch)), 0);
    };
    return statement(sql::won_between, from, to, own_serial_bit, lowest_id(from), lowest_id(to));
}

/// Reads `columns_of_order`, which leave the order for `FromSale` to complete.
void read_own_columns(Row& row, Order& order) {
    Status status;
    std::string_view later_changes;
    row.read(order.id, order.sale, order.buyer, status.number, status.expired, order.payment_id,
             order.pay_type, order.create_time, order.pay_by, order.pay_time, order.use_time,
             order.refund_time, order.end_time, order.paid_by, order.ended_by, order.quantity, order.subject,
             order.pay_method, order.checkout_until, order.first_pay_by, order.redeemed_quantity,
             order.refunded_quantity, order.refunded_value, later_changes, order.buy_request.packed,
             order.pay_request.packed, order.cancel_request.packed);
    order.state = state_of(status);
    order.later_changes = unpack_changes(later_changes);
}

/// The columns of `select_orders` that depend on the order's sale.
class FromSale {
public:
    explicit FromSale(Row& row) { row.read(pay_value_, sku_, is_called_off_); }

    void complete(Order& order) const {
        if (!order.pay_value) order.pay_value = pay_value_;
        order.sku = sku_;
        order.sale_is_called_off = is_called_off_;
        complete_from_state(order);
    }

private:
    std::optional<std::int64_t> pay_value_;
    std::optional<std::string> sku_;
    bool is_called_off_ = false;
};

std::vector<Order> select_page(Reader& mysql, const Filter& filter) {
    const auto range = ids_to_search(mysql, filter);
    if (!range) return {};
    const auto page = [&](const Sql& in_state) {
        return statement(sql::page_of_orders, range->low, range->high, filter.sale, filter.buyer,
                         Sql{filter.newest_first ? "DESC" : "ASC"}, filter.limit, in_state,
                         statement(sql::further_conditions, filter.subject, filter.sku, filter.from,
                                   filter.to, filter.campaign, won_between(filter.won_from, filter.won_to)));
    };

    std::vector<Order> orders;
    const Sql any_state{"TRUE"};
    if (const auto status = status_of(filter.state.value_or(OrderState::unpaid)); status.number != 0) {
        const auto in_state = statement("o.status = ? AND o.expired = ?", status.number, status.expired);
        const auto paid = statement(sql::paid_between, filter.paid_from, filter.paid_to);
        select_stored(mysql, index_for(filter),
                      page(statement("? AND ?", filter.state ? in_state : any_state, paid)), orders);
    }
    const bool found = filter.id && !orders.empty();
    const bool wants_paid = filter.payment_id || filter.paid_from || filter.paid_to;
    if (found || wants_paid || filter.state.value_or(OrderState::rejected) != OrderState::rejected)
        return orders;

    select_rejected(mysql, page(any_state), orders);
    sort_and_cut(orders, filter);
    return orders;
}

}  // namespace

void select_stored(Reader& mysql, const Sql& index, const Sql& which, std::vector<Order>& orders) {
    const auto currency = mysql.options().currency.code();
    mysql.query(statement(sql::select_orders, statement(sql::columns_of_order), index, which), [&](Row row) {
        auto& order = orders.emplace_back(Order{.currency = currency});
        read_own_columns(row, order);
        FromSale{row}.complete(order);
    });
}

/// The sales are read after the last lock, so that a call-off which came meanwhile is seen. One order stands
/// for all that have the same from their sale, so MySQL finds the others only once.
LockedOrders lock_stored(Reader& transaction, std::span<const OrderId> ids) {
    LockedOrders locked;
    locked.orders.reserve(ids.size());
    const auto currency = transaction.options().currency.code();
    // By sale, number of the sku, and whether the order has its own price.
    std::map<std::tuple<SaleId, std::int64_t, bool>, OrderId> first_of_kind;
    std::map<OrderId, std::vector<std::size_t>> places_by_first;
    transaction.query(statement(sql::lock_orders, statement(sql::columns_of_order), ids), [&](Row row) {
        auto& order = locked.orders.emplace_back(Order{.currency = currency});
        std::int64_t sku_number = 0;
        read_own_columns(row, order);
        row.read(order.pay_value, sku_number, locked.now);
        const auto first =
            first_of_kind.try_emplace({order.sale, sku_number, order.pay_value.has_value()}, order.id).first;
        places_by_first[first->second].push_back(locked.orders.size() - 1);
    });
    if (locked.orders.empty()) return locked;

    const auto of_firsts = statement(sql::select_orders, Sql{"o.id"}, Sql{"FORCE INDEX (PRIMARY)"},
                                     statement("o.id IN (?)", places_by_first | std::views::keys));
    transaction.query(of_firsts, [&](Row row) {
        OrderId first{};
        row.read(first);
        const FromSale from_sale{row};
        for (const auto at : places_by_first.at(first)) from_sale.complete(locked.orders[at]);
        places_by_first.erase(first);
    });
    if (!places_by_first.empty()) throw std::runtime_error{"MySQL does not show an order that it has locked"};
    return locked;
}

void select_rejected(Reader& mysql, const Sql& which, std::vector<Order>& orders) {
    mysql.query(statement(sql::select_rejected_orders, which), [&](Row row) {
        auto& order = orders.emplace_back(
            Order{.state = OrderState::rejected, .currency = mysql.options().currency.code()});
        row.read(order.id, order.sale, order.buyer, order.create_time, order.quantity, order.subject,
                 order.sku);
    });
}

std::vector<Order> find_stored(Reader& mysql, const Filter& filter) {
    if (!(filter.sku || filter.campaign) || filter.sale || filter.buyer || filter.id || filter.payment_id)
        return select_page(mysql, filter);
    // Asked at once, MySQL would sort all orders of those sales for each page. Each sale's are in order
    // already.
    std::vector<Order> orders;
    auto of_sale = filter;
    const auto sales = filter.sku ? statement(sql::sales_with_sku, filter.sku)
                                  : statement(sql::sales_in_campaign, filter.campaign);
    for (const auto sale : mysql.column<SaleId>(sales)) {
        of_sale.sale = sale;
        std::ranges::move(select_page(mysql, of_sale), std::back_inserter(orders));
        sort_and_cut(orders, filter);
    }
    return orders;
}

bool fits(const Order& order, const Filter& filter) {
    const auto agrees = [](const auto& wanted, const auto& value) { return !wanted || wanted == value; };
    const bool passed =
        filter.after && (filter.newest_first ? order.id >= *filter.after : order.id <= *filter.after);
    const bool paid_in_time = (!filter.paid_from || order.pay_time >= filter.paid_from) &&
                              (!filter.paid_to || (order.pay_time && order.pay_time < filter.paid_to));
    const auto won = is_ours(order.id) ? Instant{time_of(order.id)} : order.create_time;
    const bool won_in_time =
        won >= filter.won_from.value_or(Instant::min()) && won < filter.won_to.value_or(Instant::max());
    return !passed && paid_in_time && won_in_time && agrees(filter.id, order.id) &&
           agrees(filter.sale, order.sale) && agrees(filter.buyer, order.buyer) &&
           agrees(filter.subject, order.subject) && agrees(filter.sku, order.sku) &&
           agrees(filter.payment_id, order.payment_id) && agrees(filter.state, order.state) &&
           order.create_time >= filter.from.value_or(Instant::min()) &&
           order.create_time < filter.to.value_or(Instant::max());
}

void sort_and_cut(std::vector<Order>& orders, const Filter& filter) {
    std::ranges::sort(orders, [&](const auto& left, const auto& right) {
        if (left.id == right.id) return left.state < right.state;  // `rejected` is the last state.
        return filter.newest_first ? left.id > right.id : left.id < right.id;
    });
    orders.resize(std::min(orders.size(), filter.limit));
}

std::optional<OrderId> order_of_payment(Reader& mysql, std::string_view payment_id) {
    return mysql.value<OrderId>(statement(sql::order_of_payment, payment_id));
}

}  // namespace seckill::orders
