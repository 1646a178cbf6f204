#pragma once

#include <chrono>
#include <string>
#include <vector>

#include <tl/expected.hpp>

#include "model/buyer.hpp"
#include "model/verdict.hpp"

namespace seckill::login {

/// Who sent a request, or else `unauthorized` or `busy`.
using Identity = tl::expected<Buyer, Outcome>;

/// Whether a session's groups are read too, which only a sale with a `requiredGroup` pays for.
enum class Groups : std::uint8_t { skip, read };

/// A session that has not been read yet.
struct UnreadSession {
    /// The request that brought it must outlive this.
    std::string_view token;
    /// With less time left it is due to be extended.
    std::chrono::milliseconds least_time_left{};
    /// Under any other history of Redis the session may be one that was ended, so the script leaves that too.
    std::string_view trusted_history;
};

struct Profile {
    BuyerId id{};
    std::string nick_name;
    std::string icon;
    /// As in `Buyer`.
    std::string subject;
    std::vector<std::string> groups;
};

}  // namespace seckill::login
