#include "login/jwt.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "base/crypto.hpp"
#include "base/text.hpp"
#include "login/logins.hpp"

namespace seckill::login {
namespace {

namespace json = boost::json;

/// A token's header or claims.
class JwtPart {
public:
    explicit JwtPart(std::string_view encoded) {
        json::error_code error;
        value_ = json::parse(from_base64(encoded).value_or(""), error, &memory_);
    }

    [[nodiscard]] bool is_object() const { return value_.is_object(); }

    /// Null if it is not there.
    const json::value& operator[](std::string_view path) const { return member_at(value_, path); }

    /// For the log.
    [[nodiscard]] std::string describe(std::string_view path) const {
        const auto& member = (*this)[path];
        return fmt::format("{} is {}", path,
                           member.is_null() ? "missing" : printable(json::serialize(member)));
    }

private:
    /// A dot parts the steps of a path, but may also be part of a name, as in `https://shop.example/roles`.
    static const json::value& member_at(const json::value& parent, std::string_view path) {
        static const json::value none;
        if (!parent.is_object()) return none;
        if (const auto* const member = parent.get_object().if_contains(path)) return *member;
        for (auto dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1)) {
            if (const auto* const step = parent.get_object().if_contains(path.substr(0, dot)))
                return member_at(*step, path.substr(dot + 1));
        }
        return none;
    }

    json::monotonic_resource memory_;
    json::value value_ = json::value(json::storage_ptr{&memory_});
};

tl::unexpected<LoginRefusal> bad_token(LoginFault fault, std::string detail) {
    return tl::unexpected{LoginRefusal{fault, std::move(detail)}};
}

std::string_view claims_part(std::string_view signed_part) {
    return signed_part.substr(signed_part.find('.') + 1);
}

std::string text_in(const json::value& claim) {
    if (claim.is_int64()) return std::to_string(claim.get_int64());
    return claim.is_string() ? std::string{claim.get_string()} : std::string{};
}

std::vector<std::string> groups_in(const json::value& claim) {
    std::vector<std::string> groups;
    if (claim.is_object()) {
        // Zitadel names each role as a key. Others write `{"vip": false}` for a role that the user lacks.
        for (const auto& [role, grant] : claim.get_object()) {
            if (grant == true || grant.is_structured()) groups.emplace_back(role);
        }
        return groups;
    }
    if (!claim.is_array()) return groups_in_session(text_in(claim));
    for (const auto& item : claim.get_array()) {
        if (auto name = text_in(item); !name.empty()) groups.push_back(std::move(name));
    }
    return groups;
}

tl::expected<void, LoginRefusal> check_signature(const Jwt& jwt, const TokenRules& rules,
                                                 const KeySet& keys) {
    const auto signature = from_base64(jwt.signature).value_or("");
    if (jwt.algorithm == Algorithm::hs256) {
        if (rules.secret.empty()) return bad_token(LoginFault::algorithm, "HS256 needs shop.jwt_secret");
        if (same_secret(signature, hmac_sha256(rules.secret, jwt.signed_part))) return {};
        return bad_token(LoginFault::signature, "it was not signed with shop.jwt_secret");
    }
    if (!rules.has_provider) return bad_token(LoginFault::algorithm, "its algorithm needs login.jwks");

    constexpr int most_tries = 4;  // A token without a kid fits many keys.
    int tries = 0;
    for (const auto& key : keys) {
        if (!jwt.may_be_signed_by(key) || ++tries > most_tries) continue;
        if (key.signed_this(jwt.signed_part, signature)) return {};
    }
    const auto kid = printable(jwt.key_id, 100);
    if (tries > 0) return bad_token(LoginFault::signature, "it was not signed with the key '" + kid + "'");
    return bad_token(LoginFault::unknown_key, "login.jwks has no key '" + kid + "' for its algorithm");
}

/// When the token stops being valid, if it is valid now.
tl::expected<Instant, LoginRefusal> check_times(const JwtPart& claims, const TokenRules& rules, Instant now) {
    using Seconds = std::chrono::duration<double>;
    constexpr std::chrono::milliseconds usual_leeway = std::chrono::seconds{30};
    constexpr double year_2001_in_milliseconds = 1e12;

    const auto& exp = claims["exp"];
    if (!exp.is_number() || exp.to_number<double>() >= year_2001_in_milliseconds)
        return bad_token(LoginFault::bad_expiry, claims.describe("exp") + "; it must be seconds since 1970");
    const Instant expires{
        std::chrono::ceil<std::chrono::milliseconds>(Seconds{std::max(exp.to_number<double>(), 0.0)}) +
        rules.leeway.value_or(rules.has_provider ? usual_leeway : std::chrono::milliseconds{})};
    if (now >= expires) return bad_token(LoginFault::expired, claims.describe("exp"));

    const auto& nbf = claims["nbf"];
    const Seconds latest_start = now.time_since_epoch() + rules.leeway.value_or(usual_leeway);
    if (!nbf.is_null() && (!nbf.is_number() || nbf.to_number<double>() > latest_start.count()))
        return bad_token(LoginFault::not_yet_valid, claims.describe("nbf"));
    return expires;
}

bool names_one_of(const json::value& claim, const std::vector<std::string>& wanted) {
    const auto is_wanted = [&](const json::value& name) {
        return name.is_string() && std::ranges::count(wanted, std::string_view{name.get_string()}) > 0;
    };
    return claim.is_array() ? std::ranges::any_of(claim.get_array(), is_wanted) : is_wanted(claim);
}

tl::expected<void, LoginRefusal> check_parties(const JwtPart& claims, const TokenRules& rules,
                                               Algorithm algorithm) {
    // The shop's own tokens keep working when it adds a provider, unless they name other parties.
    const bool may_be_silent = algorithm == Algorithm::hs256 && rules.has_provider;
    const auto fits = [&](const json::value& claim, const std::vector<std::string>& wanted) {
        return wanted.empty() || (claim.is_null() && may_be_silent) || names_one_of(claim, wanted);
    };
    if (!fits(claims["iss"], rules.issuers)) return bad_token(LoginFault::issuer, claims.describe("iss"));
    // RFC 7519, 4.1.3: a token that names its audience is for nobody else.
    if (rules.audiences.empty() && !claims["aud"].is_null())
        return bad_token(LoginFault::audience, claims.describe("aud") + ", and login.audience is not set");
    // Cognito's access tokens have a `client_id` in place of an `aud`, and Clerk's an `azp`.
    constexpr std::array<std::string_view, 3> names{"aud", "client_id", "azp"};
    const auto* const present =
        std::ranges::find_if(names, [&](auto name) { return !claims[name].is_null(); });
    const auto audience = present != names.end() ? *present : names.front();
    if (!fits(claims[audience], rules.audiences))
        return bad_token(LoginFault::audience, claims.describe(audience));
    return {};
}

/// Supabase and Firebase make such a user for anyone who asks, as often as they ask.
bool is_anonymous(const JwtPart& claims) {
    return claims["is_anonymous"] == true || claims["firebase.sign_in_provider"] == "anonymous";
}

}  // namespace

bool looks_like_jwt(std::string_view token) {
    const auto first_dot = token.find('.');
    if (first_dot == std::string_view::npos) return false;
    const auto second_dot = token.find('.', first_dot + 1);
    return second_dot != std::string_view::npos && token.find('.', second_dot + 1) == std::string_view::npos;
}

tl::expected<Jwt, LoginRefusal> read_jwt_header(std::string_view token) {
    if (!looks_like_jwt(token))
        return bad_token(LoginFault::malformed, "it is too long for a session, and is no signed JWT");
    const JwtPart header{token.substr(0, token.find('.'))};
    if (!header.is_object()) return bad_token(LoginFault::malformed, "its header is no JSON object");
    if (!header["crit"].is_null()) return bad_token(LoginFault::malformed, header.describe("crit"));
    const auto algorithm = algorithm_named(text_in(header["alg"]));
    if (!algorithm) return bad_token(LoginFault::algorithm, header.describe("alg"));

    // Providers sign other things with the same keys, such as a `logout+jwt`.
    const auto type = text_in(header["typ"]);
    if (type.find('+') != std::string::npos && !equal_ignoring_case(type, "at+jwt") &&
        !equal_ignoring_case(type, "application/at+jwt"))
        return bad_token(LoginFault::malformed, header.describe("typ"));

    const auto last_dot = token.rfind('.');
    return Jwt{*algorithm, text_in(header["kid"]), token.substr(0, last_dot), token.substr(last_dot + 1)};
}

CheckedLogin verify_jwt(const Jwt& jwt, const TokenRules& rules, const KeySet& keys, Instant now) {
    if (const auto signature = check_signature(jwt, rules, keys); !signature)
        return tl::unexpected{signature.error()};
    const JwtPart claims{claims_part(jwt.signed_part)};
    if (!claims.is_object()) return bad_token(LoginFault::malformed, "its claims are no JSON object");
    const auto expires = check_times(claims, rules, now);
    if (!expires) return tl::unexpected{expires.error()};
    if (const auto parties = check_parties(claims, rules, jwt.algorithm); !parties)
        return tl::unexpected{parties.error()};
    if (!rules.allow_anonymous && is_anonymous(claims))
        return bad_token(LoginFault::anonymous, "it is of an anonymous sign-in; see login.allow_anonymous");
    auto buyer = buyer_in_json(claims[rules.subject_claim]);
    if (!buyer) {
        return bad_token(LoginFault::subject,
                         rules.subject_claim + " must be a user's number, or text of 1 to 255 bytes");
    }
    buyer->groups = groups_in(claims[rules.groups_claim]);
    return Login{std::move(*buyer), *expires};
}

Profile profile_in_jwt(std::string_view token, const TokenRules& rules, const Buyer& buyer) {
    const JwtPart claims{claims_part(token.substr(0, token.rfind('.')))};
    const auto either = [&](std::string_view hmdp_name, std::string_view openid_name) {
        return text_in(claims[claims[hmdp_name].is_null() ? openid_name : hmdp_name]);
    };
    return {.id = buyer.id,
            .nick_name = either("nickName", "name"),
            .icon = either("icon", "picture"),
            .subject = buyer.subject,
            .groups = groups_in(claims[rules.groups_claim])};
}

}  // namespace seckill::login
