#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "journal/stores.hpp"
#include "model/sale.hpp"

/// What differs while the Java app sells the same sales. It follows from three habits of that app: it keeps
/// no order id in Redis, it drops a buyer's second order in a sale, and it ignores the window.
namespace seckill::hmdp {

/// Its order ids carry its wall clock, so their time may be off by this much.
inline constexpr std::chrono::days clock_error{1};

/// Whether it sells this sale. It cannot sell one that had rules before `shop.shared` was set.
inline bool sells(const Sale& sale, const Policy& policy) {
    return policy.beside_hmdp && !sale.ruled;
}

/// Throws `Invalid` if it may sell or store orders, and the terms have a rule that it would ignore.
void refuse_rules(const Stores& stores, const Terms& terms, bool still_in_redis = false);

/// Whether an order of this time may be one that it took and has not stored. One that it lost stays so for
/// good.
bool may_have_queued(const Sale& sale, Instant order_time);

/// Whether its habits explain a kind of difference that an audit found for a buyer.
bool explains(std::string_view difference);

/// Whether a sale must be rebuilt because `shop.shared` changed. Leaving forgets the Java app's queued wins,
/// so that waits until the two sides have `settled`.
bool mode_changed(const Sale& sale, const LiveSale& live, const Policy& policy, bool settled);

/// Its consumer writes no deadline, so this adds one to the orders that it may have stored in these sales.
void add_missing_deadlines(Stores& stores, std::span<const SaleId> sales);

/// Puts units back on sale while their buyers stay holders. False if the sale is not loaded, or a person
/// closed it.
[[nodiscard]] bool release(Stores& stores, SaleId sale, std::span<const Holder> orders);

// For a rebuild, which closed the sale with `mark`. Holders without a row are wins in the app's queue, and
// stay.

/// Drops holders whose orders MySQL has ruled on.
void forget_holders(Redis& redis, SaleId sale, std::string_view mark, std::span<const Holder> holders);
/// Makes the buyers of ended orders holders whose unit is released already.
void keep_as_holders(Redis& redis, SaleId sale, std::string_view mark, std::span<const Holder> ended);
/// Buyers with a stored order in any state.
std::int64_t count_holders(MySql& mysql, SaleId sale);

}  // namespace seckill::hmdp
