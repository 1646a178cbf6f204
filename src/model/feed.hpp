#pragma once

#include <cstdint>

namespace seckill {

/// The two lists of events that a shop can follow, each with sequence numbers of its own.
enum class Feed : std::uint8_t { orders, line };

}  // namespace seckill
