#pragma once

#include <chrono>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <seckill/redis/client.hpp>

#include "base/batcher.hpp"
#include "base/metrics.hpp"
#include "login/identity.hpp"
#include "login/options.hpp"
#include "login/token_checks.hpp"
#include "login/trusted_histories.hpp"

namespace seckill::login {

inline metrics::Histogram session_batch = metrics::batch_size("session");

/// Tells who holds a token: a JWT, or one of hmdp's sessions. Those are read in batches and without a cache,
/// so a logout takes effect at once, and extended only when a tenth of their time has run, so most requests
/// write nothing.
class Sessions {
public:
    Sessions(boost::asio::io_context& loop, const Options& options, TrustedHistories& histories);

    /// Each takes the text of the Authorization header.
    Awaited<Identity> identify(std::string_view token, Groups groups = Groups::skip);
    /// For a token that was just identified. Nothing if Redis fails.
    Task<std::optional<Profile>> read_profile(std::string_view token, const Buyer& buyer);
    /// Never on a cluster, where a session lives in another slot than the sale.
    [[nodiscard]] bool script_can_read(std::string_view token) const;
    [[nodiscard]] UnreadSession unread(std::string_view token) const;
    /// For a session that the script has found to be due. `identify` sees to its own.
    void extend(const UnreadSession& session, std::chrono::milliseconds time_left);

    void close();

private:
    struct Lookup {
        UnreadSession session;
        Groups groups;
    };

    [[nodiscard]] bool is_jwt(std::string_view token) const;
    [[nodiscard]] bool is_session(std::string_view token) const;
    Task<std::vector<Identity>> look_up(std::span<const Lookup> lookups);
    Task<redis::Replies> read(std::span<const Lookup> lookups);
    /// Those that gave these replies, each with its history.
    std::map<redis::Origin, std::string> untrusted_servers(const redis::Replies& replies);
    void send_extensions();

    boost::asio::io_context& loop_;
    redis::Client redis_;
    const Options options_;
    TrustedHistories& histories_;
    TokenChecks jwts_{loop_, options_};
    redis::Request extensions_;
    boost::asio::steady_timer extensions_due_{loop_};
    Batcher<Lookup, Identity> lookups_;
    Tasks jwt_checks_;
};

}  // namespace seckill::login
