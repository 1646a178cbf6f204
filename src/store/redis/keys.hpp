#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <seckill/redis/options.hpp>

#include "model/sale.hpp"

namespace seckill {

/// The keys of one sale; docs/architecture.md says what each holds. `stock` and `holders` have hmdp's names.
enum class Key : std::uint8_t {
    sale,
    stock,
    holders,
    order_ids,
    outbox,
    claims,
    forfeited,
    campaign,
    entries,
    line,
    line_by_size,
    released,
    activity
};

/// Every sale that may have wins in its outbox.
inline constexpr std::string_view sales_key = "seckill:sales";
/// See active_sales.hpp.
inline constexpr std::string_view active_sales_key = "seckill:active_sales";
inline constexpr std::string_view relay_turn_key = "seckill:relay_turn";
/// Names the installation that this Redis belongs to, and MySQL's latest change.
inline constexpr std::string_view journal_head = "seckill:{journal}:head";
inline constexpr std::string_view journal_entries = "seckill:{journal}:entries";
/// Carries the key tag of a sale whose outbox is no longer empty.
inline constexpr std::string_view wins_channel = "seckill:wins";

class Keys {
public:
    explicit Keys(redis::Topology topology) : tagged_{topology == redis::Topology::cluster} {}

    /// `seckill:stock:10`, or `seckill:stock:{10}` on a cluster, which puts a sale in one slot. In a campaign
    /// it is `seckill:stock:{<campaign>}:10` everywhere.
    [[nodiscard]] std::string of(KeyTag key_tag, Key key) const;
    [[nodiscard]] std::vector<std::string> of(KeyTag key_tag, std::initializer_list<Key> keys) const;
    /// From `Key::sale` to `last`, in the order that scripts expect.
    [[nodiscard]] std::vector<std::string> up_to(KeyTag key_tag, Key last = Key::line_by_size) const;
    /// A rebuild fills these, which then take the place of `Key::holders`, `order_ids`, `claims`, `entries`,
    /// `line`, `line_by_size` and `released`.
    [[nodiscard]] std::vector<std::string> staged(KeyTag key_tag) const;

private:
    bool tagged_;
};

}  // namespace seckill
