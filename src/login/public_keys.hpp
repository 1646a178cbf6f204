#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tl/expected.hpp>

struct evp_md_ctx_st;

namespace seckill::login {

inline constexpr std::size_t max_key_set_bytes = 256UL * 1024;
inline constexpr std::size_t max_keys = 100;

enum class Algorithm : std::uint8_t { hs256, rs256, ps256, es256, es384, eddsa };

/// By its name in a token's header or in a key.
std::optional<Algorithm> algorithm_named(std::string_view name);

/// One key of a login provider, for one algorithm and any thread. An RSA key that names no algorithm is there
/// twice, for RS256 and for PS256.
struct PublicKey {
    /// Its `kid`, which may be empty.
    std::string id;
    Algorithm algorithm{};
    /// Tells it from another key under the same id.
    std::string material;
    /// Each check starts from a copy, which saves OpenSSL's search for an implementation.
    std::shared_ptr<const evp_md_ctx_st> prepared_check;

    [[nodiscard]] bool signed_this(std::string_view text, std::string_view signature) const;

    bool operator==(const PublicKey& other) const {
        return id == other.id && algorithm == other.algorithm && material == other.material;
    }
};

using KeySet = std::vector<PublicKey>;

/// The keys of a JWKS document. Keys for encryption, for other algorithms and weak ones are left out; it is
/// an error if none remains. The error follows the name of the document.
tl::expected<KeySet, std::string> parse_key_set(std::string_view document);

}  // namespace seckill::login
