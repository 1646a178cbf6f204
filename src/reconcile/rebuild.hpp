#pragma once

#include <span>
#include <string_view>

#include "model/denial.hpp"
#include "reconcile/differences.hpp"
#include "store/stores.hpp"

namespace seckill::reconcile {

struct RebuildOrder {
    SaleId sale{};
    std::string_view reason;
    /// Changes the total, so that this many units are in no order.
    std::optional<std::int64_t> stock;
    /// Gives up the wins that the Java app took and never stored.
    bool settle = false;
};

/// Makes Redis agree with MySQL. The sales answer `busy` meanwhile, and share one wait for the queue. A sale
/// that is left closed is taken up again by the keeper. Returns the buyers whose wins were given up.
std::vector<BuyerId> rebuild(Stores& stores, std::span<const RebuildOrder> orders);

struct Repair {
    Audit audit;
    std::vector<BuyerId> given_up;
};

/// Rebuilds a sale, applies the releases that it is owed, and audits it.
Answer<Repair> repair(Stores& stores, RebuildOrder order, std::string_view actor);

}  // namespace seckill::reconcile
