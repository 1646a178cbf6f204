#pragma once

#include <span>
#include <stop_token>
#include <string_view>

#include "model/denial.hpp"
#include "reconcile/differences.hpp"
#include "store/stores.hpp"

namespace seckill::reconcile {

struct RebuildOrder {
    SaleId sale{};
    std::string_view reason;
};

/// Makes Redis agree with MySQL. The sales answer `busy` meanwhile, and share one wait for the queue.
/// A sale that is left closed, by a failure or by `stop`, is taken up again by the keeper.
void rebuild(Stores& stores, std::span<const RebuildOrder> orders, const std::stop_token& stop = {});

/// Rebuilds a sale, settles what it owes, and audits it.
Answer<Audit> repair(Stores& stores, SaleId id);

}  // namespace seckill::reconcile
