#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <gtest/gtest.h>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>

#include <seckill/redis/blocking.hpp>
#include <seckill/redis/client.hpp>
#include <seckill/redis/subscriber.hpp>

#include "support/eventually.hpp"
#include "support/proxy.hpp"
#include "support/redis_groups.hpp"
#include "support/redis_server.hpp"

namespace seckill::redis {

using std::chrono::milliseconds;
using support::eventually;
using support::Proxy;
using support::RedisCluster;
using support::RedisServer;
using support::SentinelGroup;
using Texts = std::vector<std::string>;

/// With timeouts that no test reaches unless it shortens them.
inline Options patient(const std::string& url) {
    Options options = parse_url(url);
    options.connect_timeout = options.reply_timeout = 2 * support::patience;
    return options;
}

template <typename... Arguments>
Request command(std::string_view name, std::string_view key, const Arguments&... arguments) {
    return Request{}.add(name, key, arguments...);
}

template <typename... Arguments>
Reply run(BlockingClient& client, std::string_view name, std::string_view key,
          const Arguments&... arguments) {
    return client.execute(command(name, key, arguments...)).at(0);
}

inline bool contains(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

inline testing::AssertionResult fails(const Reply& reply, Fault fault, std::string_view cause = {}) {
    if (!reply.failed()) return testing::AssertionFailure() << "it succeeded";
    if (reply.error().fault == fault && contains(reply.error().message, cause))
        return testing::AssertionSuccess();
    return testing::AssertionFailure()
           << "fault " << static_cast<int>(reply.error().fault) << ": " << reply.error().message;
}

/// An event loop that runs while a test waits for something.
class Loop {
public:
    template <typename Condition>
    [[nodiscard]] bool until(Condition condition) {
        const auto deadline = std::chrono::steady_clock::now() + support::patience;
        while (!condition()) {
            if (std::chrono::steady_clock::now() > deadline) return false;
            io.run_one_for(milliseconds{10});
        }
        return true;
    }

    /// Whether it runs out of work.
    [[nodiscard]] bool drains() {
        work_.reset();
        io.run_for(support::patience);
        return io.stopped();
    }

    boost::asio::io_context io{1};

private:
    boost::asio::executor_work_guard<boost::asio::io_context::executor_type> work_{io.get_executor()};
};

/// A request that is on its way.
class Pending {
public:
    Pending(Loop& loop, Client& client, Request request) : loop_{loop} {
        client.send(std::move(request), [this](Replies replies) { replies_ = std::move(replies); });
    }
    Pending(const Pending&) = delete;
    Pending& operator=(const Pending&) = delete;

    [[nodiscard]] bool done() const { return replies_.has_value(); }
    Replies replies() {
        support::require(loop_.until([this] { return done(); }), "the replies");
        return *replies_;
    }
    Reply reply() { return replies().at(0); }

private:
    Loop& loop_;
    std::optional<Replies> replies_;
};

/// A subscriber that notes what it is told.
struct Listener {
    Listener(Loop& loop, Options options)
        : subscriber{loop.io.get_executor(),
                     std::move(options),
                     {.on_subscribed = [this](std::string_view channel) { subscribed.emplace_back(channel); },
                      .on_message =
                          [this](std::string_view channel, std::string_view message) {
                              messages.push_back(std::string{channel} + ":" + std::string{message});
                          }}} {}

    Texts subscribed;
    Texts messages;
    Subscriber subscriber;
};

}  // namespace seckill::redis
