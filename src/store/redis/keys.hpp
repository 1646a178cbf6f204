#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <seckill/redis/options.hpp>

#include "model/ids.hpp"

namespace seckill {

/// The keys of one sale. `stock` and `holders` have hmdp's names.
enum class Key : std::uint8_t { sale, stock, holders, order_ids, outbox, released, activity };

/// Every sale that may have wins in its outbox.
inline constexpr std::string_view sales_key = "seckill:sales";
inline constexpr std::string_view relay_turn_key = "seckill:relay";
/// Carries the id of a sale whose outbox is no longer empty.
inline constexpr std::string_view wins_channel = "seckill:wins";

class Keys {
public:
    explicit Keys(redis::Topology topology) : tagged_{topology == redis::Topology::cluster} {}

    /// `seckill:stock:10`, or `seckill:stock:{10}` on a cluster, which puts a sale in one slot.
    [[nodiscard]] std::string of(SaleId sale, Key key) const;
    [[nodiscard]] std::vector<std::string> of(SaleId sale, std::initializer_list<Key> keys) const;

private:
    bool tagged_;
};

}  // namespace seckill
