#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "model/ids.hpp"
#include "store/redis/connection.hpp"

// Redis's copy of the bans, which bans.lua describes. Through it a gateway learns of a ban without asking
// MySQL.
namespace seckill::login {

inline constexpr std::string_view banned_buyers_key = "seckill:{bans}:buyers";

/// How far somebody has read the copy.
struct BanCursor {
    std::int64_t epoch = 0;
    std::int64_t after = 0;
};

struct BanNews {
    std::int64_t edition = 0;
    /// Of the whole copy.
    std::int64_t size = 0;
    BanCursor cursor;
    /// `buyers` are all there are, and not only those after the cursor.
    bool replaces_all = false;
    std::vector<BuyerId> buyers;
};

enum class Reading : std::uint8_t { only_head, buyers_too };

/// Nothing if the copy is missing, damaged, or from another history of Redis.
std::optional<BanNews> read_ban_copy(Redis& redis, Reading reading, BanCursor cursor = {});

/// False, and nothing is changed, unless the copy is of the edition `before`.
bool change_ban_copy(Redis& redis, std::int64_t before, std::int64_t edition, BuyerId buyer, bool is_banned);

/// `epoch` is a fresh random number.
void replace_ban_copy(Redis& redis, std::int64_t edition, std::int64_t epoch,
                      std::span<const BuyerId> buyers);

}  // namespace seckill::login
