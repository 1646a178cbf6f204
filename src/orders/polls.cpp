#include "orders/polls.hpp"

#include <algorithm>
#include <tuple>

#include "base/threads.hpp"
#include "model/history.hpp"
#include "orders/held_wins.hpp"
#include "orders/many_rows.hpp"

namespace seckill::orders {
namespace {

/// False if MySQL is away, or has gone back and would show an order as it once was.
bool try_to_read(Stores& stores, const std::function<void()>& read) {
    return try_and_log("request_failed", [&] { stores.mysql.read(read); });
}

OrdersOfBuyers rows_of_buyers(Reader& mysql, std::span<const Filter> polls) {
    std::set<BuyerId> buyers;
    std::set<SaleId> sales;
    for (const auto& poll : polls) {
        buyers.insert(poll.buyer.value());
        if (poll.sale) sales.insert(*poll.sale);
    }
    return {mysql, std::move(buyers), sales};
}

/// Answers the polls whose buyer holds a win with a live row, which is always their latest order, and returns
/// the others. MySQL finds a row by its id with half the work of a search by buyer.
std::vector<Filter> answer_holders(Reader& mysql, std::span<const Filter> polls, const HeldWins& wins,
                                   PolledOrders& answers) {
    std::vector<Filter> by_id{polls.begin(), polls.end()};
    std::vector<OrderId> ids;
    for (auto& poll : by_id) {
        poll.id = wins.id_for(poll);
        if (poll.id) ids.push_back(*poll.id);
    }
    const OrdersById rows{mysql, ids, Rejected::skip};
    std::vector<Filter> others;
    for (std::size_t at = 0; at < polls.size(); ++at) {
        if (const auto* const row = by_id[at].id ? rows.find(by_id[at]) : nullptr;
            row && is_live(row->state)) {
            answers[at] = *row;
        } else {
            others.push_back(polls[at]);
        }
    }
    return others;
}

/// The buyer's stored and queued orders that fit. `wins` was read before `rows`, in the order in which a win
/// moves, so that one that is stored meanwhile is not missed.
std::vector<Order> orders_for(const Filter& poll, HeldWins& wins, const OrdersOfBuyers& rows) {
    const auto buyer = poll.buyer.value();
    if (!rows.has_all_of(buyer)) return wins.with_stored_orders(poll);
    const auto known = rows.of(buyer);
    std::vector<Order> orders;
    std::ranges::copy_if(known, std::back_inserter(orders),
                         [&](const Order& order) { return fits(order, poll); });
    wins.add_queued(poll, known, orders);
    return orders;
}

/// Times are kept to the second, and the ids of one second are in no order. But a buyer's order in a sale
/// ends before their next is won, and a deadline tells to the millisecond when its order was stored.
auto recency_of_ended(const Order& order) {
    return std::tuple{order.create_time, history_of(order).back().time,
                      order.first_pay_by ? order.first_pay_by : order.pay_by, order.id};
}

std::optional<Answer<Order>> latest_of(std::vector<Order> orders, const Filter& poll, const HeldWins& wins) {
    // A held unit is always the latest.
    for (auto& order : orders) {
        if (order.state == OrderState::queued || is_live(order.state)) return std::move(order);
    }
    if (!wins.complete_for(poll)) return std::nullopt;
    if (wins.withheld_from(poll)) return deny(Denial::order_queued);
    if (orders.empty())
        return deny(wins.holds_without_claim(poll) ? Denial::order_queued : Denial::no_such_order);
    return std::move(*std::ranges::max_element(orders, {}, recency_of_ended));
}

}  // namespace

PolledOrders poll_by_id(Stores& stores, std::span<const Filter> polls) {
    std::vector<OrderId> ids;
    for (const auto& poll : polls) ids.push_back(poll.id.value());
    OrdersById rows;
    const bool has_rows = try_to_read(stores, [&] { rows = {stores.mysql, ids}; });

    PolledOrders answers(polls.size());
    std::vector<Filter> without_row;
    for (std::size_t at = 0; at < polls.size(); ++at) {
        if (const auto* const order = rows.find(polls[at])) {
            answers[at] = *order;
        } else {
            without_row.push_back(polls[at]);
        }
    }
    if (without_row.empty()) return answers;

    // Whatever fails from here on takes nothing from the polls that have their answer.
    try_and_log("request_failed", [&] {
        auto wins = HeldWins::in_active_sales(stores, without_row);
        for (std::size_t at = 0; at < polls.size(); ++at) {
            if (answers[at]) continue;
            if (std::vector<Order> queued; !has_rows) {
                answers[at] = wins.untouched_win(polls[at]);
            } else {
                wins.add_queued(polls[at], {}, queued);
                answers[at] =
                    queued.empty() ? deny(Denial::no_such_order) : Answer<Order>{std::move(queued.front())};
            }
        }
    });
    return answers;
}

PolledOrders poll_by_sale(Stores& stores, std::span<const Filter> polls) {
    auto wins = HeldWins::in_named_sales(stores, polls);
    PolledOrders answers(polls.size());
    OrdersOfBuyers rows;
    const bool has_rows = try_to_read(stores, [&] {
        rows = rows_of_buyers(stores.mysql, answer_holders(stores.mysql, polls, wins, answers));
    });
    for (std::size_t at = 0; at < polls.size(); ++at) {
        if (answers[at]) continue;
        if (const auto& poll = polls[at]; !has_rows) {
            answers[at] = wins.untouched_win(poll);
        } else {
            answers[at] = latest_of(orders_for(poll, wins, rows), poll, wins);
        }
    }
    return answers;
}

std::vector<std::optional<std::vector<Order>>> poll_lists(Stores& stores, std::span<const Filter> polls) {
    auto wins = HeldWins::in_active_sales(stores, polls);
    OrdersOfBuyers rows;
    const bool has_rows = try_to_read(stores, [&] { rows = rows_of_buyers(stores.mysql, polls); });
    std::vector<std::optional<std::vector<Order>>> pages(polls.size());
    for (std::size_t at = 0; has_rows && at < polls.size(); ++at) {
        const auto& poll = polls[at];
        const bool wants_queued = poll.state.value_or(OrderState::queued) == OrderState::queued;
        if (wants_queued && !wins.complete_for(poll)) continue;
        sort_and_cut(pages[at].emplace(orders_for(poll, wins, rows)), poll);
    }
    return pages;
}

}  // namespace seckill::orders
