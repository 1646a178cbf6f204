#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "login/jwt.hpp"

namespace seckill::login {

/// Tokens whose signatures were right, so that a buyer who asks again costs a hash and no check. Any thread
/// may use it. When it is full it forgets those that were not seen for longest.
class TokenCache {
public:
    /// The token's SHA-256.
    using Key = std::array<std::uint64_t, 4>;

    explicit TokenCache(std::size_t most_bytes = 128UL << 20U)
        : bytes_of_half_shard_{most_bytes / shard_count / 2} {}

    static Key key_of(std::string_view token);

    /// `generation` is that of the rules and keys by which the token was checked.
    void add(const Key& key, std::int64_t generation, const Login& login);
    /// Nothing if the token has expired, or was checked in another generation.
    std::optional<Buyer> find(const Key& key, std::int64_t generation, Instant now, Groups groups);

private:
    /// So many that a thread seldom waits, and that forgetting half of one is quick.
    static constexpr std::size_t shard_count = 512;

    struct Entry {
        std::int64_t generation = 0;
        Login login;
    };
    struct FirstWord {
        std::size_t operator()(const Key& key) const noexcept { return key.front(); }
    };
    /// When `recent` is full it replaces `earlier`. What is found there moves back.
    struct Shard {
        std::mutex mutex;
        std::unordered_map<Key, Entry, FirstWord> recent;
        std::unordered_map<Key, Entry, FirstWord> earlier;
        std::size_t recent_bytes = 0;
    };

    const Entry& keep(Shard& shard, const Key& key, Entry entry) const;

    std::size_t bytes_of_half_shard_;
    std::array<Shard, shard_count> shards_;
};

}  // namespace seckill::login
