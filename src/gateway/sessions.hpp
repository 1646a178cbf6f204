#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <seckill/redis/client.hpp>

#include "gateway/identity.hpp"
#include "gateway/options.hpp"

namespace seckill::gateway {

/// Reads hmdp's sessions, in batches and without a cache, so a logout takes effect at once.
/// A session is extended only when a tenth of its time has run, so most requests write nothing.
class Sessions {
public:
    Sessions(boost::asio::io_context& loop, const Options& options);

    [[nodiscard]] stock::UnreadSession unread(std::string_view token) const;
    void identify(stock::UnreadSession session, std::function<void(Identity)> done);
    /// For a token that was just identified. Nothing if Redis fails.
    void read_profile(std::string_view token, domain::BuyerId buyer,
                      std::function<void(std::optional<Profile>)> done);

    void close();

private:
    struct Lookup {
        stock::UnreadSession session;
        std::function<void(Identity)> done;
    };

    void send_batch();
    void finish_batch(const redis::Replies& replies);
    void extend(const std::string& key, std::chrono::milliseconds time_left);
    void send_extensions();

    boost::asio::io_context& loop_;
    redis::Client redis_;
    std::chrono::milliseconds ttl_;
    std::vector<Lookup> waiting_;
    std::vector<Lookup> in_flight_;
    redis::Request extensions_;
    boost::asio::steady_timer extensions_due_{loop_};
    bool busy_ = false;
};

}  // namespace seckill::gateway
