#include "login/public_keys.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/rsa.h>
#include <boost/json/parse.hpp>

#include "base/crypto.hpp"
#include "base/text.hpp"

namespace seckill::login {
namespace {

template <typename T, auto Free>
using OpenSslPointer = std::unique_ptr<T, decltype([](T* object) { Free(object); })>;
using KeyPointer = OpenSslPointer<EVP_PKEY, EVP_PKEY_free>;
using BigNumber = OpenSslPointer<BIGNUM, BN_free>;
using KeyParts = OpenSslPointer<OSSL_PARAM_BLD, OSSL_PARAM_BLD_free>;
using Check = OpenSslPointer<EVP_MD_CTX, EVP_MD_CTX_free>;

struct Curve {
    std::string_view name;
    Algorithm algorithm;
    /// Of a coordinate, and of each half of a signature.
    std::size_t bytes;
};

constexpr std::array curves{Curve{"P-256", Algorithm::es256, 32}, Curve{"P-384", Algorithm::es384, 48}};

const unsigned char* unsigned_bytes(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

BigNumber big_number(std::string_view bytes) {
    return BigNumber{BN_bin2bn(unsigned_bytes(bytes), static_cast<int>(bytes.size()), nullptr)};
}

KeyPointer key_from(const char* type, const KeyParts& parts) {
    const OpenSslPointer<OSSL_PARAM, OSSL_PARAM_free> parameters{OSSL_PARAM_BLD_to_param(parts.get())};
    const OpenSslPointer<EVP_PKEY_CTX, EVP_PKEY_CTX_free> maker{
        EVP_PKEY_CTX_new_from_name(nullptr, type, nullptr)};
    EVP_PKEY* key = nullptr;
    if (EVP_PKEY_fromdata_init(maker.get()) == 1)
        EVP_PKEY_fromdata(maker.get(), &key, EVP_PKEY_PUBLIC_KEY, parameters.get());
    return KeyPointer{key};
}

/// The upper bounds keep one check short.
KeyPointer rsa_key(std::string_view modulus_bytes, std::string_view exponent_bytes) {
    const auto modulus = big_number(modulus_bytes);
    const auto exponent = big_number(exponent_bytes);
    if (BN_num_bits(modulus.get()) < 2048 || BN_num_bits(modulus.get()) > 8192 ||
        BN_num_bits(exponent.get()) < 2 || BN_num_bits(exponent.get()) > 64 || BN_is_odd(exponent.get()) == 0)
        return nullptr;
    const KeyParts parts{OSSL_PARAM_BLD_new()};
    OSSL_PARAM_BLD_push_BN(parts.get(), OSSL_PKEY_PARAM_RSA_N, modulus.get());
    OSSL_PARAM_BLD_push_BN(parts.get(), OSSL_PKEY_PARAM_RSA_E, exponent.get());
    return key_from("RSA", parts);
}

/// Some providers drop a coordinate's leading zeros. OpenSSL refuses a point that is not on the curve.
KeyPointer key_on(const Curve& curve, const std::string& x, const std::string& y) {
    if (x.size() > curve.bytes || y.size() > curve.bytes) return nullptr;
    const auto padded = [&](const std::string& bytes) {
        return std::string(curve.bytes - bytes.size(), '\0') + bytes;
    };
    const auto point = char{POINT_CONVERSION_UNCOMPRESSED} + padded(x) + padded(y);
    const KeyParts parts{OSSL_PARAM_BLD_new()};
    OSSL_PARAM_BLD_push_utf8_string(parts.get(), OSSL_PKEY_PARAM_GROUP_NAME, curve.name.data(),
                                    curve.name.size());
    OSSL_PARAM_BLD_push_octet_string(parts.get(), OSSL_PKEY_PARAM_PUB_KEY, point.data(), point.size());
    return key_from("EC", parts);
}

/// A token has the two numbers of an ECDSA signature side by side, and OpenSSL wants them in DER.
std::string ecdsa_signature_as_der(const Curve& curve, std::string_view signature) {
    if (signature.size() != 2 * curve.bytes) return {};
    const OpenSslPointer<ECDSA_SIG, ECDSA_SIG_free> pair{ECDSA_SIG_new()};
    ECDSA_SIG_set0(pair.get(), big_number(signature.substr(0, curve.bytes)).release(),
                   big_number(signature.substr(curve.bytes)).release());
    std::string der(std::max(0, i2d_ECDSA_SIG(pair.get(), nullptr)), '\0');
    auto* out = reinterpret_cast<unsigned char*>(der.data());
    i2d_ECDSA_SIG(pair.get(), &out);
    return der;
}

bool is_for_signatures(const boost::json::object& jwk) {
    if (const auto* const use = jwk.if_contains("use"); use != nullptr && *use != "sig") return false;
    const auto* const operations = jwk.if_contains("key_ops");
    return operations == nullptr || !operations->is_array() ||
           std::ranges::any_of(operations->get_array(), [](const auto& each) { return each == "verify"; });
}

/// Null if OpenSSL does not take the key.
Check prepare_check(EVP_PKEY* key, Algorithm algorithm) {
    Check check{EVP_MD_CTX_new()};
    const char* const digest = algorithm == Algorithm::eddsa   ? nullptr
                               : algorithm == Algorithm::es384 ? "SHA384"
                                                               : "SHA256";
    EVP_PKEY_CTX* settings = nullptr;
    if (EVP_DigestVerifyInit_ex(check.get(), &settings, digest, nullptr, nullptr, key, nullptr) != 1)
        return nullptr;
    if (algorithm == Algorithm::ps256 &&
        (EVP_PKEY_CTX_set_rsa_padding(settings, RSA_PKCS1_PSS_PADDING) <= 0 ||
         EVP_PKEY_CTX_set_rsa_pss_saltlen(settings, RSA_PSS_SALTLEN_DIGEST) <= 0))
        return nullptr;
    return check;
}

void add_key(KeySet& keys, const boost::json::object& jwk) {
    const auto text = [&](std::string_view name) {
        const auto* const member = jwk.if_contains(name);
        return member != nullptr && member->is_string() ? std::string{member->get_string()} : std::string{};
    };
    const auto bytes = [&](std::string_view name) { return from_base64(text(name)).value_or(""); };

    std::vector<Algorithm> algorithms;
    KeyPointer key;
    const auto* const curve = std::ranges::find(curves, text("crv"), &Curve::name);
    if (text("kty") == "RSA") {
        algorithms = {Algorithm::rs256, Algorithm::ps256};
        key = rsa_key(bytes("n"), bytes("e"));
    } else if (text("kty") == "EC" && curve != curves.end()) {
        algorithms = {curve->algorithm};
        key = key_on(*curve, bytes("x"), bytes("y"));
    } else if (text("kty") == "OKP" && text("crv") == "Ed25519") {
        algorithms = {Algorithm::eddsa};
        const auto x = bytes("x");
        key.reset(EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, unsigned_bytes(x), x.size()));
    }
    if (!key || !is_for_signatures(jwk)) return;

    const auto material = fmt::format("{} {} {} {}", text("n"), text("e"), text("x"), text("y"));
    for (const auto algorithm : algorithms) {
        if (!text("alg").empty() && algorithm_named(text("alg")) != algorithm) continue;
        if (auto check = prepare_check(key.get(), algorithm))
            keys.push_back({text("kid"), algorithm, material, std::move(check)});
    }
}

}  // namespace

std::optional<Algorithm> algorithm_named(std::string_view name) {
    if (name == "RS256") return Algorithm::rs256;
    if (name == "HS256") return Algorithm::hs256;
    if (name == "PS256") return Algorithm::ps256;
    if (name == "ES256") return Algorithm::es256;
    if (name == "ES384") return Algorithm::es384;
    if (name == "EdDSA" || name == "Ed25519") return Algorithm::eddsa;
    return std::nullopt;
}

bool PublicKey::signed_this(std::string_view text, std::string_view signature) const {
    std::string der;
    if (const auto* const curve = std::ranges::find(curves, algorithm, &Curve::algorithm);
        curve != curves.end())
        signature = der = ecdsa_signature_as_der(*curve, signature);
    const Check check{EVP_MD_CTX_new()};
    if (!check || EVP_MD_CTX_copy_ex(check.get(), prepared_check.get()) != 1) return false;
    EVP_MD_CTX_set_flags(check.get(), EVP_MD_CTX_FLAG_FINALISE);  // Or else OpenSSL copies it once more.
    if (EVP_DigestVerify(check.get(), unsigned_bytes(signature), signature.size(), unsigned_bytes(text),
                         text.size()) == 1)
        return true;
    ERR_clear_error();
    return false;
}

tl::expected<KeySet, std::string> parse_key_set(std::string_view document) {
    const auto wrong = [](std::string reason) { return tl::unexpected{std::move(reason)}; };
    if (document.size() > max_key_set_bytes)
        return wrong(fmt::format("is longer than {} KiB", max_key_set_bytes / 1024));
    boost::json::error_code error;
    auto value = boost::json::parse(to_utf8(document), error);
    if (error) return wrong("is not JSON: " + error.message());
    if (value.is_object() && value.get_object().contains("jwks_uri"))
        return wrong("is an OpenID configuration; name the address in its jwks_uri instead");
    const auto* const list = value.is_object() ? value.get_object()["keys"].if_array() : nullptr;
    if (list == nullptr) return wrong(R"(is no key set, which looks like {"keys": [...]})");
    if (list->size() > max_keys) return wrong(fmt::format("has more than {} keys", max_keys));

    KeySet keys;
    for (const auto& jwk : *list) {
        if (jwk.is_object()) add_key(keys, jwk.get_object());
    }
    ERR_clear_error();
    if (keys.empty())
        return wrong(
            "has no signing key for RS256 or PS256 (2,048 to 8,192 bits), ES256, ES384 or EdDSA (Ed25519)");
    return keys;
}

}  // namespace seckill::login
