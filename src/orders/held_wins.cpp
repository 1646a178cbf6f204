#include "orders/held_wins.hpp"

#include <algorithm>

#include "base/pages.hpp"
#include "journal/journal.hpp"
#include "orders/lookup.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::orders {

HeldWins HeldWins::in_named_sales(Stores& stores, std::span<const Filter> polls) {
    std::map<SaleId, std::vector<BuyerId>> buyers;
    std::vector<SaleId> sales;
    for (const auto& poll : polls) {
        auto& of_sale = buyers[poll.sale.value()];
        if (of_sale.empty()) sales.push_back(*poll.sale);
        of_sale.push_back(poll.buyer.value());
    }
    const auto key_tags = try_locate(stores.redis, sales);
    redis::Request request;
    for (const auto key_tag : key_tags)
        ask_for_wins(request, stores.redis.keys(), key_tag, buyers[key_tag.sale], OtherHolders::find);
    HeldWins wins{stores};
    wins.add(key_tags, stores.redis.try_execute(std::move(request)));
    return wins;
}

HeldWins HeldWins::in_active_sales(Stores& stores, std::span<const Filter> polls) {
    std::vector<BuyerId> buyers;
    for (const auto& poll : polls) buyers.push_back(poll.buyer.value());
    std::vector<KeyTag> key_tags;
    if (const auto active = active_sales(stores.redis)) {
        for (const auto& [key_tag, token] : *active) key_tags.push_back(key_tag);
    } else {
        key_tags = listed_sales(stores.redis);
    }

    return in_sales(stores, key_tags, buyers);
}

HeldWins HeldWins::in_all_sales(Stores& stores, const Filter& filter) {
    return in_sales(stores, listed_sales(stores.redis), {&filter.buyer.value(), 1});
}

HeldWins HeldWins::in_sales(Stores& stores, std::span<const KeyTag> key_tags,
                            std::span<const BuyerId> buyers) {
    // In parts, between which Redis attends to purchases.
    const auto sales_in_a_part = std::max<std::size_t>(1, 2000 / (buyers.size() + 10));
    HeldWins wins{stores};
    for (const auto part : pages_of(key_tags, sales_in_a_part)) {
        redis::Request request;
        for (const auto key_tag : part)
            ask_for_wins(request, stores.redis.keys(), key_tag, buyers, OtherHolders::skip);
        wins.add(part, stores.redis.try_execute(std::move(request)));
    }
    return wins;
}

void HeldWins::add(std::span<const KeyTag> sales, const redis::Replies& replies) {
    for (std::size_t at = 0; at < sales.size(); ++at) {
        const auto sale = sales[at].sale;
        auto found = read_wins(replies[at], sale);
        all_answered_ = all_answered_ && found;
        if (!found || !answered_.insert(sale).second) continue;
        if (!found->claims.empty()) with_wins_.insert(sale);
        for (const auto buyer : found->other_holders) other_holders_.emplace(sale, buyer);
        for (auto& claim : found->claims) {
            auto& of_buyer = wins_[claim.buyer];
            // A buyer may be in the batch twice.
            if (of_buyer.empty() || of_buyer.back().claim.sale != sale)
                of_buyer.push_back({std::move(claim), found->origin});
        }
    }
}

bool HeldWins::complete_for(const Filter& filter) const {
    return filter.sale ? answered_.contains(*filter.sale) : all_answered_;
}

bool HeldWins::holds_without_claim(const Filter& filter) const {
    return other_holders_.contains({filter.sale.value(), filter.buyer.value()});
}

bool HeldWins::withheld_from(const Filter& filter) const {
    return std::ranges::any_of(withheld_, [&](const Order& order) { return fits(order, filter); });
}

std::optional<OrderId> HeldWins::id_for(const Filter& filter) const {
    for (const auto& win : of(filter.buyer.value())) {
        if (win.claim.sale == filter.sale) return win.claim.order;
    }
    return std::nullopt;
}

void HeldWins::add_queued(const Filter& filter, std::span<const Order> rows, std::vector<Order>& orders) {
    for (const auto& win : of(filter.buyer.value())) {
        if (std::ranges::find(rows, win.claim.order, &Order::id) != rows.end()) continue;
        const auto* const sale = row_of(win.claim.sale);
        if (filter.campaign && (sale == nullptr || sale->terms.campaign != filter.campaign)) continue;
        auto order = queued_order(stores_.mysql, win.claim, sale);
        if (!fits(order, filter)) continue;
        (is_vouched(win) ? orders : withheld_).push_back(std::move(order));
    }
}

std::vector<Order> HeldWins::with_stored_orders(const Filter& filter) {
    std::vector<Order> rows_of_wins;
    std::vector<Order> orders;
    stores_.mysql.read([&] {
        for (const auto& win : of(filter.buyer.value()))
            std::ranges::move(find_stored(stores_.mysql, {.id = win.claim.order, .buyer = filter.buyer}),
                              std::back_inserter(rows_of_wins));
        orders = find_stored(stores_.mysql, filter);
    });
    // A win that was stored between the two readings is shown once, as stored.
    rows_of_wins.insert(rows_of_wins.end(), orders.begin(), orders.end());
    add_queued(filter, rows_of_wins, orders);
    return orders;
}

std::optional<Order> HeldWins::untouched_win(const Filter& filter) {
    for (const auto& win : of(filter.buyer.value())) {
        auto order = queued_order(stores_.mysql, win.claim, nullptr);
        if (!fits(order, filter) || order.create_time < stores_.environment.now() - stores_.policy.overdue)
            continue;
        if (!newest_changed_) newest_changed_ = newest_changed_order(stores_.redis);
        if (order.id > *newest_changed_ && is_vouched(win)) return order;
    }
    return std::nullopt;
}

std::span<const HeldWins::Win> HeldWins::of(BuyerId buyer) const {
    const auto found = wins_.find(buyer);
    return found == wins_.end() ? std::span<const Win>{} : found->second;
}

const Sale* HeldWins::row_of(SaleId sale) {
    if (!sales_)
        sales_ = find_sales(stores_.mysql, std::vector<SaleId>{with_wins_.begin(), with_wins_.end()});
    const auto found = std::ranges::lower_bound(*sales_, sale, {}, &Sale::id);
    return found != sales_->end() && found->id == sale ? &*found : nullptr;
}

bool HeldWins::is_vouched(const Win& win) {
    const auto [known, is_new] = vouched_.try_emplace(win.origin);
    if (is_new) known->second = stores_.redis.vouches(win.origin);
    return known->second;
}

}  // namespace seckill::orders
