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
void refuse_rule(const Stores& stores, std::string_view field, bool still_in_redis = false);

/// Whether an order of this time may be one that it took and has not stored. One that it lost stays so for
/// good.
bool may_have_queued(const Sale& sale, Instant order_time);

/// Whether its habits explain a kind of difference that an audit found for a buyer.
bool explains(std::string_view difference);

/// Its consumer writes no deadline, so this adds one to the orders that it may have stored in these sales.
void add_missing_deadlines(Stores& stores, std::span<const SaleId> sales);

/// Puts units back on sale while their buyers stay holders. False if the sale is not loaded, or a person
/// closed it.
[[nodiscard]] bool release(Stores& stores, SaleId sale, std::span<const Holder> orders);

/// Buyers with a stored order in any state.
std::int64_t count_holders(Reader& mysql, SaleId sale);

}  // namespace seckill::hmdp
