#pragma once

#include <chrono>
#include <map>

#include "journal/stores.hpp"

namespace seckill::orders {

/// Ends the orders that were not paid in time. The keeper's table of duties keeps it from running during a
/// hold.
class Expiry {
public:
    /// Sales, each with its `grace_for`.
    using Graces = std::map<SaleId, std::chrono::milliseconds>;

    explicit Expiry(Stores& stores) : stores_{stores} {}

    /// Expires a few batches of each sale's due orders, in turns. Returns whether there were any.
    bool run();

private:
    Graces sales_with_due_orders();

    Stores& stores_;
    /// The sales with an order that falls due before all sales are searched again.
    Graces due_soon_;
    Clock::time_point next_search_;
};

}  // namespace seckill::orders
