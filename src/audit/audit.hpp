#pragma once

#include "audit/differences.hpp"
#include "journal/stores.hpp"
#include "model/denial.hpp"

namespace seckill::audit {

/// Compares Redis and MySQL buyer by buyer, in chunks. Whatever looks wrong is looked at again under the
/// sale's row lock, which holds MySQL still, so a running sale shows no false difference.
Answer<Audit> audit_sale(Stores& stores, SaleId id);

}  // namespace seckill::audit
