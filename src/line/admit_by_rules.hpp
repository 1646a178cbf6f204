#pragma once

#include <seckill/redis/request.hpp>

namespace seckill::line {

/// The script for sales with rules and for all that buyers do with a line. A gateway gets it in its
/// `purchase::Options`.
const redis::Script& admit_by_rules_script();

}  // namespace seckill::line
