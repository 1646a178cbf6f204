#pragma once

#include <string_view>
#include <vector>

#include "journal/journal.hpp"
#include "model/order.hpp"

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
};

std::string_view name(LossState state);

struct Recovery {
    static constexpr std::size_t max_listed = 1000;

    /// The latest 100, newest first.
    std::vector<Loss> losses;
    // During a hold, what the shop must check.
    /// Unpaid orders may have been paid, and paid ones redeemed or refunded.
    std::vector<Order> doubtful_orders;
    std::int64_t doubtful_count = 0;
    /// Ids that may have been given to sales which are gone.
    std::vector<SaleId> lost_sales;

    [[nodiscard]] bool settled() const;
};

/// Looks for a loss, and replays the journal over one that has been recorded for a moment.
/// Returns false while MySQL is not whole.
bool recover(Stores& stores);

/// A rebuild calls this once it has stored what Redis holds of a sale. If a recovery was counting on that,
/// and Redis has lost the sale since, the loss is held after all, and this throws `WentBack`.
void finish_recovery_of(Stores& stores, Place sale);

Recovery describe_recovery(MySql& mysql);

/// `recovering` or `held`, if a loss is in one of those states.
std::optional<LossState> unsettled_loss(MySql& mysql);

/// Ends the hold: orders expire again, and sales are rebuilt from what MySQL has.
void accept_loss(Stores& stores, std::string_view actor);

}  // namespace seckill::keeper
