#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <seckill/redis/options.hpp>
#include <seckill/redis/reply.hpp>

namespace seckill::redis {

inline constexpr std::uint16_t slot_count = 16384;

/// What the sentinels say of their master's replicas; see `ServerFacts`.
struct ReplicaCount {
    std::optional<int> listed;
    std::optional<int> alive;
};

/// Which master serves which key.
class SlotMap {
public:
    SlotMap() = default;
    /// One master serves everything.
    explicit SlotMap(Address master, ReplicaCount count = {}) : masters_{std::move(master)}, count_{count} {}
    /// From the reply to CLUSTER SLOTS. Throws `Exception` if it is an error, malformed or empty.
    SlotMap(const Reply& slots, const Address& sender);

    /// Learns from a MOVED. Known masters keep their indexes.
    void assign(std::uint16_t slot, const Address& master);

    [[nodiscard]] bool empty() const { return masters_.empty(); }
    [[nodiscard]] const std::vector<Address>& masters() const { return masters_; }
    [[nodiscard]] const std::vector<Address>& replicas() const { return replicas_; }
    [[nodiscard]] const ReplicaCount& count_of_sentinels() const { return count_; }
    [[nodiscard]] bool has_master(const Address& address) const;
    /// An index into `masters`. A slot that nobody serves goes to the first, which will say so.
    [[nodiscard]] std::size_t master_of(std::string_view key) const;

private:
    std::uint16_t index_of(const Address& master);

    std::vector<Address> masters_;
    std::vector<Address> replicas_;
    ReplicaCount count_;
    std::vector<std::uint16_t> owners_;  ///< By slot; empty outside a cluster.
};

}  // namespace seckill::redis
