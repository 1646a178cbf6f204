#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/order.hpp"
#include "store/redis/holders.hpp"

namespace seckill::audit {

struct Difference {
    std::string_view kind;
    std::string detail;
    std::optional<BuyerId> buyer;
    std::optional<OrderId> order;
};

struct Audit {
    static constexpr std::size_t max_listed = 1000;

    SaleId sale{};
    std::int64_t total = 0;
    std::int64_t stock = 0;
    std::int64_t stored = 0;
    std::int64_t queued = 0;
    std::int64_t owed = 0;
    std::int64_t rejected = 0;
    std::int64_t difference_count = 0;
    /// How many of the differences are wins that only lack their row.
    std::int64_t overdue = 0;
    /// How many of the differences a rebuild would mend. The others say themselves what to do.
    std::int64_t mendable = 0;
    std::vector<Difference> differences;

    [[nodiscard]] bool balanced() const { return difference_count == 0; }
    void add(Difference difference);
};

/// What both sides know of one buyer in one sale.
struct BuyerFacts {
    struct Row {
        OrderId id{};
        OrderState state = OrderState::unpaid;
        /// Redis is still owed its release.
        bool owed = false;
        std::int64_t quantity = 1;
    };

    BuyerId buyer{};
    Holding redis;
    std::vector<Row> rows;
    /// For a sale with rules: the units of the order that Redis has.
    std::int64_t quantity = 1;
};

/// Nothing if the two sides agree about this buyer, or will once the buyer's win is stored.
std::optional<Difference> compare(const BuyerFacts& facts, Instant overdue_before);

}  // namespace seckill::audit
