#pragma once

#include <optional>
#include <set>

#include "base/time.hpp"
#include "model/sale.hpp"

namespace seckill {

/// What a look at all sales found; see orders/survey.hpp.
struct Survey {
    /// Those that may have had a win without a row.
    std::set<KeyTag> restless;
    /// By Redis's clock, which is that of the order ids.
    Instant time;
    /// MySQL's; nothing if no survey has been taken.
    std::optional<std::int64_t> history;
    Clock::time_point good_until;
    Clock::time_point rests_until;
};

}  // namespace seckill
