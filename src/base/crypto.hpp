#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace seckill {

/// Unguessable hex digits, two for each byte.
std::string random_hex(std::size_t bytes = 16);

std::string sha256(std::string_view bytes);
std::string hmac_sha256(std::string_view key, std::string_view bytes);

std::string to_base64(std::string_view bytes);
/// Takes the standard and the URL alphabet, with or without padding.
std::optional<std::string> from_base64(std::string_view text);

/// Compares in a time that tells nothing of the content.
bool same_secret(std::string_view left, std::string_view right);

}  // namespace seckill
