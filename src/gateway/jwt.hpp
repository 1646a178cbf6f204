#pragma once

#include <optional>
#include <string_view>

#include "domain/time.hpp"
#include "gateway/identity.hpp"

namespace seckill::gateway {

bool looks_like_jwt(std::string_view token);

/// The buyer named by `sub`, if the token is signed with HS256 under `secret` and has an `exp` still to come.
/// The token never chooses the algorithm, and none of it is parsed before its signature is checked.
std::optional<Profile> verify_jwt(std::string_view token, std::string_view secret, domain::Instant now);

}  // namespace seckill::gateway
