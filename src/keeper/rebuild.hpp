#pragma once

#include <span>
#include <string_view>

#include "audit/differences.hpp"
#include "journal/stores.hpp"
#include "keeper/to_redis.hpp"
#include "model/denial.hpp"

namespace seckill::keeper {

struct RebuildOrder {
    SaleId sale{};
    std::string_view reason;
    /// The generation in which the keeper found that reason. The order then lapses if another rebuild has
    /// come in between.
    std::optional<std::int64_t> found_in;
    /// Changes the total, so that this many units are in no order.
    std::optional<std::int64_t> stock;
    /// Gives up the wins that the Java app took and never stored, unless they may still arrive.
    bool settle = false;
    /// Runs while all the sales of its campaign are closed, and MySQL has their wins and entries.
    std::function<void(std::span<Refill>)> while_closed;
};

/// Makes Redis agree with MySQL. The sales answer `busy` meanwhile. Of many, the first few open again before
/// the others are begun. A sale that is left closed is taken up again by the keeper.
void rebuild(Stores& stores, std::span<const RebuildOrder> orders);

struct Repair {
    audit::Audit audit;
    std::vector<BuyerId> given_up;
};

/// Rebuilds a sale, applies the releases that it is owed, and audits it. If another rebuild takes over before
/// the order's `stock` or `settle` is done, it begins again, and throws the third time.
Answer<Repair> repair(Stores& stores, RebuildOrder order, std::string_view actor);

}  // namespace seckill::keeper
