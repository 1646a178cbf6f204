#pragma once

#include "domain/audit.hpp"
#include "domain/denial.hpp"
#include "operations/stores.hpp"

namespace seckill::operations {

/// Compares Redis and MySQL buyer by buyer, in chunks. Whatever looks wrong is looked at again under the
/// sale's row lock, which holds MySQL still, so a running sale shows no false difference.
domain::Answer<domain::Audit> audit(Stores& stores, domain::SaleId id);

}  // namespace seckill::operations
