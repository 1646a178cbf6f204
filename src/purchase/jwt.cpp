#include "purchase/jwt.hpp"

#include <algorithm>

#include <openssl/evp.h>
#include <boost/json/parse.hpp>

#include "base/crypto.hpp"
#include "base/text.hpp"

namespace seckill::purchase {
namespace {

namespace json = boost::json;

/// Empty if the text is not base64url.
std::string from_base64url(std::string_view text) {
    std::string standard{text};
    std::ranges::replace(standard, '-', '+');
    std::ranges::replace(standard, '_', '/');
    standard.append((4 - text.size() % 4) % 4, '=');
    std::string bytes(standard.size() / 4 * 3, '\0');
    const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                     reinterpret_cast<const unsigned char*>(standard.data()),
                                     static_cast<int>(standard.size()));
    bytes.resize(size < 0 ? 0 : text.size() * 3 / 4);
    return bytes;
}

json::object object_in(std::string_view part) {
    json::error_code error;
    auto value = json::parse(from_base64url(part), error);
    return value.is_object() ? std::move(value.get_object()) : json::object{};
}

std::optional<double> seconds_in(const json::value& claim) {
    return claim.is_number() ? std::optional{claim.to_number<double>()} : std::nullopt;
}

std::string text_in(const json::value& claim) {
    if (claim.is_int64()) return std::to_string(claim.get_int64());
    return claim.is_string() ? std::string{claim.get_string()} : std::string{};
}

std::optional<Buyer> buyer_in(const json::value& claim) {
    const auto text = text_in(claim);
    if (const auto id = parse_id<BuyerId>(text)) return Buyer{.id = *id};
    return claim.is_string() ? buyer_named(text) : std::nullopt;
}

std::vector<std::string> groups_in(const json::value& claim) {
    if (claim.is_string()) return {text_in(claim)};
    std::vector<std::string> groups;
    if (const auto* const list = claim.if_array())
        std::ranges::transform(*list, std::back_inserter(groups), text_in);
    return groups;
}

}  // namespace

bool looks_like_jwt(std::string_view token) {
    return std::ranges::count(token, '.') == 2;
}

std::optional<Profile> verify_jwt(std::string_view token, std::string_view secret, Instant now) {
    if (!looks_like_jwt(token)) return std::nullopt;
    const auto first_dot = token.find('.');
    const auto signed_part = token.substr(0, token.rfind('.'));
    const auto signature = from_base64url(token.substr(signed_part.size() + 1));
    if (!same_secret(signature, hmac_sha256(secret, signed_part))) return std::nullopt;

    auto header = object_in(token.substr(0, first_dot));
    if (header["alg"] != "HS256" || header.contains("crit")) return std::nullopt;

    auto claims = object_in(signed_part.substr(first_dot + 1));
    const double seconds = std::chrono::duration<double>{now.time_since_epoch()}.count();
    if (seconds >= seconds_in(claims["exp"]).value_or(0)) return std::nullopt;
    if (claims.contains("nbf") && seconds < seconds_in(claims["nbf"]).value_or(seconds + 1))
        return std::nullopt;
    const auto buyer = buyer_in(claims["sub"]);
    if (!buyer) return std::nullopt;
    return Profile{.id = buyer->id,
                   .nick_name = text_in(claims["nickName"]),
                   .icon = text_in(claims["icon"]),
                   .subject = buyer->subject,
                   .groups = groups_in(claims["groups"])};
}

}  // namespace seckill::purchase
