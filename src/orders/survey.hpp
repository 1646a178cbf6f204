#pragma once

#include <vector>

#include "journal/stores.hpp"

// An order id does not name its sale, so saying that there is no such order takes a look at every sale. One
// such look, a survey, answers for all ids that are older than it: their wins had rows, or their sales were
// not at rest.
namespace seckill::orders {

struct Whereabouts {
    /// The sales that may have the order without a row.
    std::vector<KeyTag> sales;
    /// False if the last survey does not answer for the id, and it is too early for the next.
    bool is_certain = true;
};

/// Call it just after MySQL has said that it has no such row.
Whereabouts whereabouts_of(Stores& stores, OrderId id);

}  // namespace seckill::orders
