#pragma once

#include <cstdint>
#include <string>

#include "login/identity.hpp"

namespace seckill::login {

/// Why a buyer got 401. Only the operator learns it; docs/login.md explains each.
enum class LoginFault : std::uint8_t {
    missing,
    no_session,
    malformed,
    algorithm,
    unknown_key,
    signature,
    bad_expiry,
    expired,
    not_yet_valid,
    issuer,
    audience,
    anonymous,
    subject,
};

struct LoginRefusal {
    LoginFault fault{};
    /// For the log; without it the refusal is only counted. It never contains the token.
    std::string detail;
};

/// Counts and logs the refusal, and returns `unauthorized`.
Identity refuse_login(const LoginRefusal& refusal);

}  // namespace seckill::login
