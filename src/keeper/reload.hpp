#pragma once

#include <span>

#include "journal/stores.hpp"
#include "keeper/closed_sale.hpp"

namespace seckill::keeper {

struct Reload {
    ClosedSale closed;
    /// It is ahead of MySQL's after MySQL went back.
    std::int64_t generation_in_redis = 0;
    /// Beside hmdp, holders without a row are wins in its queue.
    bool keep_holders = false;
};

/// The last part of a rebuild: fills the closed sales of one scope, which is a campaign or a single sale,
/// from MySQL, and reopens them.
void reload(Stores& stores, std::span<Reload> scope);

}  // namespace seckill::keeper
