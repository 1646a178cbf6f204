#pragma once

#include "journal/stores.hpp"

namespace seckill::keeper {

/// Looks for a loss, and replays the journal over one that has been recorded for two seconds. In that time
/// other processes hand in what only they remember. Returns false while MySQL is not whole.
bool recover(Stores& stores);

}  // namespace seckill::keeper
