#pragma once

#include <optional>
#include <string>
#include <vector>

#include "journal/stores.hpp"
#include "model/order.hpp"

// What operators see of the times that MySQL went back, and how they end a hold.
namespace seckill::keeper {

/// One time that MySQL went back.
struct Loss {
    LossState state = LossState::recovering;
    /// The last change that MySQL kept, and when the loss was noticed.
    Instant kept_until;
    Instant noticed;
    /// Changes that were replayed from the journal, and those that could not be.
    std::int64_t restored = 0;
    std::int64_t missing = 0;
    std::optional<std::string> accepted_by;
    /// If it was held: ids that may have been given to sales which are gone.
    std::vector<SaleId> lost_sales;
};

struct Recovery {
    static constexpr std::size_t max_listed = 1000;

    /// The latest 100, newest first.
    std::vector<Loss> losses;
    /// A dump is being loaded, or its loading broke off.
    bool restoring = false;
    /// Nothing while Redis is away.
    std::optional<JournalReach> journal;
    std::int64_t journal_limit = 0;
    // During a hold, what the shop must check.
    /// Every order that can still change may have done so. Those whose money may be on its way come first.
    std::vector<Order> doubtful_orders;
    std::int64_t doubtful_count = 0;
    /// Those of the losses that are still held.
    std::vector<SaleId> lost_sales;

    /// No load is under way, and every loss is restored or accepted.
    [[nodiscard]] bool is_over() const;
};

/// Unlike every other reading, this works while MySQL is not whole.
Recovery describe_recovery(Stores& stores);

/// Ends the hold: orders expire again, and sales are rebuilt from what MySQL has.
void accept_loss(Stores& stores, std::string_view actor);

}  // namespace seckill::keeper
