#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "domain/ids.hpp"

namespace seckill::domain {

/// What MySQL already holds that bears on a batch of wins.
struct Ledger {
    struct Room {
        std::int64_t stock = 0;
        std::int64_t generation = 0;
    };
    std::map<SaleId, Room> sales;
    std::vector<Win> stored;    ///< Orders with one of the batch's ids.
    std::vector<Win> rejected;  ///< Likewise.
    std::vector<Win> live;      ///< Live orders of the batch's buyers.
};

struct Rejection {
    Win win;
    std::string_view reason;
};

/// What to do with a batch. A win in neither list is a redelivery.
struct Intake {
    std::vector<Win> accepted;
    std::vector<Rejection> rejected;
    /// Sales about which Redis is shown to be wrong.
    std::set<SaleId> to_rebuild;
};

/// Decides promise 1, first come first served.
Intake plan_intake(std::span<const Win> wins, Ledger ledger);

}  // namespace seckill::domain
