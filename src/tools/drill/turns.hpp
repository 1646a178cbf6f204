#pragma once

#include <cstdint>
#include <vector>

namespace seckill::cli::drill {

/// One buyer who had to wait.
struct Turn {
    /// Lower is earlier.
    std::int64_t number = 0;
    std::int64_t quantity = 1;
    bool served = false;
};

/// The units that went to a buyer although an earlier one, who asked for no more, is still waiting.
std::int64_t units_out_of_turn(std::vector<Turn> turns);

}  // namespace seckill::cli::drill
