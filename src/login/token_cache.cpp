#include "login/token_cache.hpp"

#include <cstring>

#include "base/crypto.hpp"

namespace seckill::login {

TokenCache::Key TokenCache::key_of(std::string_view token) {
    Key key{};
    std::memcpy(key.data(), sha256(token).data(), sizeof key);
    return key;
}

void TokenCache::add(const Key& key, std::int64_t generation, const Login& login) {
    auto& shard = shards_[key.back() % shard_count];
    const std::scoped_lock lock{shard.mutex};
    keep(shard, key, {generation, login});
}

std::optional<Buyer> TokenCache::find(const Key& key, std::int64_t generation, Instant now, Groups groups) {
    auto& shard = shards_[key.back() % shard_count];
    const std::scoped_lock lock{shard.mutex};
    const Entry* entry = nullptr;
    if (const auto found = shard.recent.find(key); found != shard.recent.end()) {
        entry = &found->second;
    } else if (auto node = shard.earlier.extract(key)) {
        entry = &keep(shard, key, std::move(node.mapped()));
    }
    if (entry == nullptr || entry->generation != generation || now >= entry->login.expires)
        return std::nullopt;
    const auto& buyer = entry->login.buyer;
    return groups == Groups::read ? buyer : Buyer{.id = buyer.id, .subject = buyer.subject};
}

const TokenCache::Entry& TokenCache::keep(Shard& shard, const Key& key, Entry entry) const {
    constexpr std::size_t bookkeeping = 64;  // Of the map and the allocator.
    auto bytes = sizeof key + sizeof entry + bookkeeping + entry.login.buyer.subject.size();
    for (const auto& group : entry.login.buyer.groups) bytes += sizeof(std::string) + group.size();
    if (shard.recent_bytes + bytes > bytes_of_half_shard_) {
        shard.earlier.swap(shard.recent);
        shard.recent.clear();
        shard.recent_bytes = 0;
    }
    shard.recent_bytes += bytes;
    return shard.recent.insert_or_assign(key, std::move(entry)).first->second;
}

}  // namespace seckill::login
