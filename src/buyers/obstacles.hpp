#pragma once

#include <vector>

#include "journal/stores.hpp"
#include "model/buyer.hpp"
#include "model/denial.hpp"
#include "model/sale.hpp"

// What stands in the way of erasing a buyer.
namespace seckill::buyers {

/// Returns all their orders. It denies while one is open, or while erasing would let them buy again.
Answer<std::vector<Order>> orders_if_erasable(Stores& stores, const Buyer& buyer);

/// Whether its sale's keys, or its campaign's record, keep the buyer of this order from buying again.
bool counts_against_buyer(const Order& order, const Sale& sale, const Policy& policy);

}  // namespace seckill::buyers
