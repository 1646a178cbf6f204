#pragma once

#include <thread>

#include "journal/stores.hpp"

namespace seckill::orders {

/// Runs beside a gateway, and keeps recording that it could take a payment; see outages.hpp.
std::jthread start_till(const StoreOptions& options);

}  // namespace seckill::orders
