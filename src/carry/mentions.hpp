#pragma once

#include <string>

#include "model/buyer.hpp"

namespace seckill::carry {

/// Puts the alias wherever a message names the buyer, even in a message that we cannot read. A name or number
/// of under 7 characters could be anything, so it counts only where our messages and the Java app's have
/// their buyers.
std::string with_buyer_renamed(std::string message, const Buyer& buyer, BuyerId alias);

}  // namespace seckill::carry
