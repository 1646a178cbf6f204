#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

#include "model/ids.hpp"
#include "store/redis/connection.hpp"

namespace seckill::purchase {

inline constexpr std::string_view session_prefix = "login:token:";

/// An hmdp login.
struct Session {
    std::string token;
    BuyerId buyer{};
    std::string nick_name;
    std::string icon;
};

void create_sessions(Redis& redis, std::span<const Session> sessions, std::chrono::milliseconds lifetime);

/// Ends every session whose token starts with `prefix`, which has no wildcards. Returns how many.
std::int64_t remove_sessions(Redis& redis, std::string_view prefix);

}  // namespace seckill::purchase
