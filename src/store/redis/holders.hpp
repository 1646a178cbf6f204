#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "model/claim.hpp"
#include "store/redis/connection.hpp"

namespace seckill {

/// What Redis knows of one buyer in one sale.
struct Holding {
    bool holder = false;
    std::optional<OrderId> order;
};

/// For at most some thousand buyers.
std::vector<Holding> holdings(Redis& redis, KeyTag sale, std::span<const BuyerId> buyers);

/// Redis's copy of these holders' claims. One that Redis no longer holds, or whose details it may have lost,
/// is left out.
std::vector<Claim> claims_of(Redis& redis, KeyTag sale, std::span<const Holder> holders);

/// What some buyers hold in one sale.
struct Wins {
    std::vector<Claim> claims;
    /// Holders whose claim Redis does not know.
    std::vector<BuyerId> other_holders;
    redis::Origin origin = redis::Origin::none;
};

enum class OtherHolders : std::uint8_t { skip, find };

/// For at most some thousand buyers.
void ask_for_wins(redis::Request& request, const Keys& keys, KeyTag sale, std::span<const BuyerId> buyers,
                  OtherHolders others);
/// Nothing if Redis did not answer.
std::optional<Wins> read_wins(const redis::Reply& reply, SaleId sale);

/// These visit a sale in chunks, with SCAN's guarantee: all who stay are seen, some perhaps twice.
void scan_holders(Redis& redis, KeyTag sale, const std::function<void(std::span<const BuyerId>)>& visit);

void scan_key(Redis& redis, std::string_view command, const std::string& key,
              const std::function<void(const redis::Reply::Array&)>& visit);

void scan_order_ids(Redis& redis, KeyTag sale, const std::function<void(std::span<const Holder>)>& visit);

}  // namespace seckill
