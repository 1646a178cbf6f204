#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.hpp"
#include "login/login_refusal.hpp"
#include "login/public_keys.hpp"

namespace seckill::login {

/// What a token must satisfy. docs/login.md explains each rule.
struct TokenRules {
    /// For HS256. Empty: no such token is accepted.
    std::string secret;
    /// Whether there is a key set, for the other algorithms.
    bool has_provider = false;
    /// Empty: any.
    std::vector<std::string> issuers;
    /// Empty: only a token without `aud` is accepted.
    std::vector<std::string> audiences;
    std::string subject_claim = "sub";
    std::string groups_claim = "groups";
    std::optional<std::chrono::milliseconds> leeway;
    bool allow_anonymous = false;

    bool operator==(const TokenRules&) const = default;
};

/// A token of which only the header has been read. It points into the token's text.
struct Jwt {
    Algorithm algorithm{};
    std::string key_id;
    std::string_view signed_part;
    std::string_view signature;

    /// A key serves its own algorithm only, so a token cannot have a public key taken for an HS256 secret.
    [[nodiscard]] bool may_be_signed_by(const PublicKey& key) const {
        return key.algorithm == algorithm && (key.id == key_id || key.id.empty() || key_id.empty());
    }
};

struct Login {
    Buyer buyer;
    /// With the leeway.
    Instant expires;
};

using CheckedLogin = tl::expected<Login, LoginRefusal>;

bool looks_like_jwt(std::string_view token);

tl::expected<Jwt, LoginRefusal> read_jwt_header(std::string_view token);

/// The claims are parsed only once the signature has proved right.
CheckedLogin verify_jwt(const Jwt& jwt, const TokenRules& rules, const KeySet& keys, Instant now);

/// Of a token that was just verified as `buyer`'s.
Profile profile_in_jwt(std::string_view token, const TokenRules& rules, const Buyer& buyer);

}  // namespace seckill::login
