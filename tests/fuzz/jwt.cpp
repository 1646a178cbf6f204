#include "login/jwt.hpp"

#include "base/crypto.hpp"
#include "fuzz.hpp"

namespace seckill::fuzz {
namespace {

const login::TokenRules rules{.secret = "a secret that no input is signed with",
                              .has_provider = true,
                              .issuers = {"id"},
                              .audiences = {"shop"},
                              .groups_claim = "realm.roles"};
constexpr Instant now{std::chrono::seconds{1'800'000'000}};

login::CheckedLogin verify(std::string_view token) {
    // The public half of a key whose private half was thrown away.
    static const auto keys = login::parse_key_set(R"({"keys": [{"kty": "OKP", "crv": "Ed25519",
        "x": "X2VMGo_37iVth2j9JZ3sppc2yETsEIFXyvgDpKfiJsU"}]})")
                                 .value();
    const auto jwt = login::read_jwt_header(token);
    if (!jwt) return tl::unexpected{jwt.error()};
    return login::verify_jwt(*jwt, rules, keys, now);
}

}  // namespace

/// The input is tried as a token, and then as a line of header and a line of claims that are signed properly.
void check(std::string_view input) {
    require(!verify(input), "no token is forged");

    const auto header = input.substr(0, input.find('\n'));
    const auto text = to_base64(header) + "." + to_base64(input.substr(header.size()));
    require(!verify(text + "." + to_base64(sha256(input) + sha256(text))), "no signature is guessed");
    require(from_base64(to_base64(input)) == input, "base64 gives back what it was given");

    const auto token = text + "." + to_base64(hmac_sha256(rules.secret, text));
    const auto login = verify(token);
    if (!login) {
        require(!login.error().detail.empty() && login.error().detail.size() < 1000,
                "a refusal has a short reason");
        return;
    }
    const auto& buyer = login->buyer;
    require(login->expires > now && number(buyer.id) >= 0, "a login is current, and its id not negative");
    require(buyer_named(subject_of(buyer.id, buyer.subject)).value().id == buyer.id,
            "a subject gives its id");
    require(!is_test_buyer(buyer.id), "no token is a test login");
    require(login::profile_in_jwt(token, rules, buyer).groups == buyer.groups, "the profile agrees");
}

}  // namespace seckill::fuzz
