#pragma once

#include "login/bans.hpp"

namespace seckill::buyers {

/// Bans a buyer, and takes them out of every line. If it throws, the keeper finishes a ban that was recorded.
Answer<login::Ban> ban(Stores& stores, const Buyer& buyer, const std::optional<std::string>& reason,
                       std::string_view actor);

/// The keeper's part, for new bans and for buyers who entered after theirs. It goes on until MySQL has it
/// that they left.
void take_banned_out_of_lines(Stores& stores);

}  // namespace seckill::buyers
