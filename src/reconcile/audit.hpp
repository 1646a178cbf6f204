#pragma once

#include "model/denial.hpp"
#include "reconcile/differences.hpp"
#include "store/stores.hpp"

namespace seckill::reconcile {

/// Compares Redis and MySQL buyer by buyer, in chunks. Whatever looks wrong is looked at again under the
/// sale's row lock, which holds MySQL still, so a running sale shows no false difference.
Answer<Audit> audit(Stores& stores, SaleId id);

}  // namespace seckill::reconcile
