#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/crypto.hpp"
#include "base/text.hpp"

// The arithmetic of a draw, which `sha256sum` and `sort` can repeat. docs/fair.md says what it proves.
namespace seckill {

/// drand's quicknet.
inline constexpr std::string_view beacon_chain =
    "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971";

/// When quicknet publishes a round. Its first round and its period are part of what the chain's hash names.
constexpr std::chrono::sys_seconds time_of_round(std::int64_t round) {
    constexpr std::chrono::sys_seconds first_round{std::chrono::seconds{1'692'803'367}};
    constexpr std::chrono::seconds period{3};
    return first_round + period * (round - 1);
}

inline std::string commitment_of(std::string_view secret) {
    return to_hex(sha256(secret));
}

/// `signature` is empty without a beacon.
inline std::string seed_of(const std::string& secret, const std::string& manifest_hash,
                           const std::string& signature) {
    return to_hex(sha256(secret + ":" + manifest_hash + ":" + signature));
}

/// 32 bytes. The ticket with the least ranks first.
inline std::string rank_key(const std::string& seed, std::string_view ticket) {
    return sha256(seed + ":" + std::string{ticket});
}

}  // namespace seckill
