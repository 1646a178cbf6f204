#include "orders/census.hpp"

#include <algorithm>
#include <limits>

#include "orders/status.hpp"
#include "orders_sql.hpp"

namespace seckill::orders {
namespace {

std::vector<Brief> select_briefs(Reader& mysql, const Sql& query) {
    std::vector<Brief> orders;
    mysql.query(query, [&](Row row) {
        auto& order = orders.emplace_back();
        Status status;
        row.read(order.buyer, order.id, status.number, status.expired, order.quantity, order.kept_units,
                 order.subject, order.sku_number, order.pay_value, order.ticket);
        order.state = state_of(status);
    });
    return orders;
}

}  // namespace

std::int64_t count_rejected(Reader& mysql, SaleId sale) {
    return mysql.value(statement(sql::count_rejected, sale)).value();
}

std::map<OrderState, std::int64_t> count_states(Records& mysql, SaleId sale) {
    using enum OrderState;
    std::map<OrderState, std::int64_t> counts{
        {unpaid, 0}, {paid, 0}, {redeemed, 0}, {refunding, 0}, {refunded, 0}};
    mysql.snapshot([&] {
        mysql.query(statement(sql::count_states, sale), [&](Row row) {
            Status status;
            std::int64_t count = 0;
            row.read(status.number, count);
            counts[state_of(status)] += count;
        });
        counts[expired] = mysql.value(statement(sql::count_expired, sale)).value();
        counts[cancelled] -= counts[expired];
        counts[rejected] = count_rejected(mysql, sale);
    });
    return counts;
}

void for_orders_of_sale(Reader& mysql, SaleId sale,
                        const std::function<void(std::span<const Brief>)>& visit) {
    for (OrderId after{-1};;) {
        const auto page = select_briefs(mysql, statement(sql::orders_of_sale_after, sale, after));
        if (page.empty()) return;
        visit(page);
        after = page.back().id;
    }
}

std::vector<OrderId> newest_order_ids(Reader& mysql, SaleId sale, std::size_t most) {
    constexpr std::size_t page_size = 10'000;
    std::vector<OrderId> ids;
    while (ids.size() < most) {
        const auto before = ids.empty() ? std::numeric_limits<std::int64_t>::max() : number(ids.back());
        const auto page = mysql.column<OrderId>(
            statement(sql::order_ids_before, sale, before, std::min(page_size, most - ids.size())));
        if (page.empty()) break;
        ids.insert(ids.end(), page.begin(), page.end());
    }
    return ids;
}

std::vector<Brief> orders_of_buyers(Reader& mysql, SaleId sale, std::span<const BuyerId> buyers) {
    return select_briefs(mysql, statement(sql::orders_of_buyers, sale, buyers));
}

}  // namespace seckill::orders
