#include "base/crypto.hpp"

#include <stdexcept>

#include <openssl/crypto.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include "base/text.hpp"

namespace seckill {
namespace {

unsigned char* bytes_of(std::string& text) {
    return reinterpret_cast<unsigned char*>(text.data());
}

void require_openssl(bool succeeded) {
    if (!succeeded) throw std::runtime_error{"OpenSSL failed"};
}

}  // namespace

std::string random_hex(std::size_t bytes) {
    std::string random(bytes, '\0');
    require_openssl(RAND_bytes(bytes_of(random), static_cast<int>(bytes)) == 1);
    return to_hex(random);
}

std::string sha256(std::string_view bytes) {
    std::string digest(SHA256_DIGEST_LENGTH, '\0');
    // OpenSSL would search for it at each call, which takes longer than hashing a token.
    static const EVP_MD* const method = EVP_MD_fetch(nullptr, "SHA256", nullptr);
    require_openssl(EVP_Digest(bytes.data(), bytes.size(), bytes_of(digest), nullptr, method, nullptr) == 1);
    return digest;
}

std::string hmac_sha256(std::string_view key, std::string_view bytes) {
    std::string digest(SHA256_DIGEST_LENGTH, '\0');
    require_openssl(HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()),
                         reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), bytes_of(digest),
                         nullptr) != nullptr);
    return digest;
}

std::string to_base64(std::string_view bytes) {
    std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
    text.resize(EVP_EncodeBlock(bytes_of(text), reinterpret_cast<const unsigned char*>(bytes.data()),
                                static_cast<int>(bytes.size())));
    return text;
}

std::optional<std::string> from_base64(std::string_view text) {
    text = text.substr(0, text.find_last_not_of('=') + 1);
    if (text.size() % 4 == 1 || text.find('=') != std::string_view::npos) return std::nullopt;
    std::string standard{text};
    for (char& sign : standard) sign = sign == '-' ? '+' : sign == '_' ? '/' : sign;
    standard.append((4 - text.size() % 4) % 4, '=');
    std::string bytes(standard.size() / 4 * 3, '\0');
    if (EVP_DecodeBlock(bytes_of(bytes), bytes_of(standard), static_cast<int>(standard.size())) !=
        std::ssize(bytes))
        return std::nullopt;
    bytes.resize(text.size() * 3 / 4);
    return bytes;
}

bool same_secret(std::string_view left, std::string_view right) {
    return left.size() == right.size() && CRYPTO_memcmp(left.data(), right.data(), left.size()) == 0;
}

}  // namespace seckill
