#pragma once

#include <optional>
#include <string_view>

#include "base/time.hpp"
#include "purchase/identity.hpp"

namespace seckill::purchase {

bool looks_like_jwt(std::string_view token);

/// The buyer named by `sub`, if the token is signed with HS256 under `secret` and has an `exp` still to come.
/// The token never chooses the algorithm, and none of it is parsed before its signature is checked.
std::optional<Profile> verify_jwt(std::string_view token, std::string_view secret, Instant now);

}  // namespace seckill::purchase
