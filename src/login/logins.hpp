#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

#include "model/buyer.hpp"
#include "store/redis/connection.hpp"

namespace seckill::login {

inline constexpr std::string_view session_prefix = "login:token:";

std::string session_key(std::string_view token);

/// An hmdp login.
struct Session {
    std::string token;
    BuyerId buyer{};
    std::string nick_name;
    std::string icon;
    /// As in `Buyer`. No group has a comma in it.
    std::string subject;
    std::vector<std::string> groups;
};

/// The buyer whom a token's claim or a request's field names: by text, or by a whole number from 0 up, which
/// stands for its digits.
std::optional<Buyer> buyer_in_json(const boost::json::value& subject);

/// The buyer in a session's field `id`: digits, as hmdp writes them, or `subject:` and the shop's own name,
/// or `test:` and a test buyer's id. One field serves both, so that a purchase reads no other.
std::optional<Buyer> buyer_in_session(std::string_view id);
/// A session's field `groups`, which has commas between them.
std::vector<std::string> groups_in_session(std::string_view groups);

void create_sessions(Redis& redis, std::span<const Session> sessions, std::chrono::milliseconds lifetime);

/// The tokens of a buyer's sessions. Nothing lists them, so this reads every session.
std::vector<std::string> sessions_of(Redis& redis, const Buyer& buyer);

/// Ends every session whose token starts with `prefix`, which has no wildcards. Returns how many.
std::int64_t remove_sessions(Redis& redis, std::string_view prefix);

}  // namespace seckill::login
