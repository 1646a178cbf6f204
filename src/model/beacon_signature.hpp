#pragma once

#include <string_view>

namespace seckill {

/// Whether `hex` is a point of the group from which drand's quicknet takes its signatures. A signature that
/// was damaged or made up of random digits is not. This does not tell who signed, nor which round.
bool could_be_beacon_signature(std::string_view hex);

}  // namespace seckill
