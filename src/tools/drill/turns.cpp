#include "tools/drill/turns.hpp"

#include <algorithm>

namespace seckill::cli::drill {

std::int64_t units_out_of_turn(std::vector<Turn> turns) {
    std::ranges::sort(turns, {}, &Turn::number);
    std::int64_t units = 0;
    std::int64_t smallest_passed_over = INT64_MAX;
    for (const Turn& turn : turns) {
        if (!turn.served) smallest_passed_over = std::min(smallest_passed_over, turn.quantity);
        if (turn.served && turn.quantity >= smallest_passed_over) units += turn.quantity;
    }
    return units;
}

}  // namespace seckill::cli::drill
