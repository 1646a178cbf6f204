#include "orders/many_rows.hpp"

#include <algorithm>

namespace seckill::orders {
namespace {

std::vector<Order> select_by_id(Reader& mysql, std::span<const OrderId> ids, Rejected rejected) {
    std::vector<Order> orders;
    if (ids.empty()) return orders;
    const auto which = statement("o.id IN (?)", ids);
    orders.reserve(ids.size());
    select_stored(mysql, {"FORCE INDEX (PRIMARY)"}, which, orders);
    if (rejected == Rejected::read) select_rejected(mysql, which, orders);
    return orders;
}

}  // namespace

OrdersById::OrdersById(Reader& mysql, std::span<const OrderId> ids, Rejected rejected)
    : OrdersById{select_by_id(mysql, ids, rejected)} {}

OrdersById::OrdersById(std::vector<Order> orders) : orders_{std::move(orders)} {
    // `rejected` is the last state.
    const auto rank = [](const Order& order) { return std::pair{order.id, order.state}; };
    if (!std::ranges::is_sorted(orders_, {}, rank)) std::ranges::sort(orders_, {}, rank);
}

const Order* OrdersById::find(const Filter& filter) const {
    const auto candidates = std::ranges::equal_range(orders_, filter.id.value(), {}, &Order::id);
    const auto found =
        std::ranges::find_if(candidates, [&](const Order& order) { return fits(order, filter); });
    return found == candidates.end() ? nullptr : &*found;
}

OrdersOfBuyers::OrdersOfBuyers(Reader& mysql, std::set<BuyerId> buyers, const std::set<SaleId>& sales) {
    constexpr std::size_t rows_in_a_page = 2000;
    if (buyers.empty()) return;
    const auto in_sales = sales.empty() ? Sql{"TRUE"} : statement("o.voucher_id IN (?)", sales);
    const auto which = [&] { return statement("o.user_id IN (?) AND ?", buyers, in_sales); };
    orders_.reserve(buyers.size());
    select_rejected(mysql, which(), orders_);
    while (!buyers.empty()) {
        const auto before = orders_.size();
        select_stored(mysql, {"FORCE INDEX (seckill_one_live_order)"},
                      statement("? ORDER BY o.user_id LIMIT ?", which(), rows_in_a_page), orders_);
        if (orders_.size() - before < rows_in_a_page) break;
        const auto cut_off = orders_.back().buyer;
        left_out_.insert(cut_off);
        buyers.erase(buyers.begin(), buyers.upper_bound(cut_off));
    }
    if (!std::ranges::is_sorted(orders_, {}, &Order::buyer)) std::ranges::sort(orders_, {}, &Order::buyer);
}

std::span<const Order> OrdersOfBuyers::of(BuyerId buyer) const {
    return std::ranges::equal_range(orders_, buyer, {}, &Order::buyer);
}

}  // namespace seckill::orders
