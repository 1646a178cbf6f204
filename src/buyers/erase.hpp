#pragma once

#include <cstdint>

#include "journal/stores.hpp"
#include "model/buyer.hpp"
#include "model/denial.hpp"

// model/erased.hpp says what an erasure does, and erased_list.hpp how it lasts.
namespace seckill::buyers {

/// How many of each were the buyer's.
struct Erasure {
    std::int64_t orders = 0;
    std::int64_t entries = 0;
    std::int64_t logins = 0;
};

/// Ends the buyer's logins and waiting entries, and removes who they were from every store. It denies while
/// an order is open or erasing would let them buy again, and has then changed nothing. It is safe to repeat.
Answer<Erasure> erase(Stores& stores, const Buyer& buyer, std::string_view actor);

}  // namespace seckill::buyers
