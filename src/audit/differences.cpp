#include "audit/differences.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

namespace seckill::audit {

void Audit::add(Difference difference) {
    const auto same = [&](const Difference& other) { return other.buyer && other.buyer == difference.buyer; };
    if (std::ranges::any_of(differences, same)) return;
    ++difference_count;
    if (difference.kind == "overdue") ++overdue;
    constexpr std::array for_a_person{"records_went_back",  "set_aside", "hand_edit",
                                      "closed_by_hand",     "takings",   "over_capacity",
                                      "over_campaign_limit"};
    if (std::ranges::find(for_a_person, difference.kind) == for_a_person.end()) ++mendable;
    if (differences.size() < max_listed) differences.push_back(std::move(difference));
}

std::optional<Difference> compare(const BuyerFacts& facts, Instant overdue_before) {
    const auto& [buyer, redis, rows, quantity] = facts;
    const auto differ = [&](std::string_view kind, std::optional<OrderId> order, std::string detail) {
        return Difference{.kind = kind, .detail = std::move(detail), .buyer = facts.buyer, .order = order};
    };

    if (const auto live = std::ranges::find_if(rows, is_live, &BuyerFacts::Row::state); live != rows.end()) {
        if (!redis.holder)
            return differ("missing_holder", live->id, "the order is live, but Redis lacks its buyer");
        const bool part_is_owed = live->owed && quantity > live->quantity;
        if (redis.order == live->id && quantity != live->quantity && !part_is_owed)
            return differ(
                "wrong_quantity", live->id,
                fmt::format("the order has {} units in Redis and {} in MySQL", quantity, live->quantity));
        if (redis.order == live->id) return std::nullopt;
        if (!redis.order)
            return differ("missing_order_id", live->id, "the order is live, but Redis lacks its id");
        return differ("wrong_order_id", live->id,
                      fmt::format("Redis has order {} for its buyer", *redis.order));
    }
    if (!redis.order) {
        if (!redis.holder) return std::nullopt;
        return differ("holder_without_order", std::nullopt,
                      "Redis has a holder for whom neither side has an order");
    }
    if (!redis.holder)
        return differ("missing_holder", redis.order, "Redis has the order's id, but not its buyer");

    const auto held = std::ranges::find(rows, *redis.order, &BuyerFacts::Row::id);
    if (held == rows.end()) {
        if (time_of(*redis.order) >= overdue_before) return std::nullopt;
        return differ("overdue", redis.order, "the order was won, but has no row in MySQL");
    }
    if (held->state == OrderState::rejected) {
        return differ("rejected_holder", held->id, "the order was rejected, but holds a unit in Redis");
    }
    if (held->owed) return std::nullopt;
    return differ("not_released", held->id,
                  fmt::format("the order is {}, but holds a unit in Redis", name(held->state)));
}

}  // namespace seckill::audit
