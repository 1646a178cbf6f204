#pragma once

#include <chrono>
#include <future>
#include <ostream>
#include <string>
#include <thread>

#include <gtest/gtest.h>

#include <seckill/lock/latch.hpp>
#include <seckill/lock/mutex.hpp>
#include <seckill/lock/semaphore.hpp>

#include "support/eventually.hpp"
#include "support/proxy.hpp"
#include "support/redis_server.hpp"

namespace seckill::lock {

using namespace std::chrono_literals;
using support::eventually;
using support::patience;

inline void PrintTo(Status status, std::ostream* out) {
    *out << to_string(status);
}

/// Far longer than any test, so that a waiter which gets in was woken and did not outwait a lease.
inline const ClientOptions long_lease{.watchdog_lease = 10min};
inline const ClientOptions short_lease{.watchdog_lease = 1500ms};
inline const Terms one_try{.wait = 0ms};

inline redis::Options at(const std::string& url, std::chrono::milliseconds reply_timeout = patience) {
    redis::Options options = redis::parse_url(url);
    options.reply_timeout = reply_timeout;
    options.connect_timeout = reply_timeout;
    return options;
}

/// The status of the `Error` that `action` throws.
template <typename Action>
Status thrown_by(Action action) {
    try {
        action();
    } catch (const Error& error) {
        return error.status();
    }
    return Status::ok;
}

/// An acquisition on another thread, which is cancelled if the test ends first.
class Contender {
public:
    explicit Contender(const Lock& lock, std::chrono::milliseconds wait = forever)
        : thread_{[this, lock, wait](const std::stop_token& cancel) {
              promise_.set_value(lock.acquire({.wait = wait, .cancel = cancel}));
          }} {}

    /// Whether a result is ready and not yet taken.
    [[nodiscard]] bool finished() const {
        return future_.valid() && future_.wait_for(0s) == std::future_status::ready;
    }
    void cancel() { thread_.request_stop(); }

    Hold result() {
        if (future_.wait_for(patience) != std::future_status::ready) cancel();
        return future_.get();
    }

private:
    std::promise<Hold> promise_;
    std::future<Hold> future_ = promise_.get_future();
    std::jthread thread_;
};

/// Whether `channel` gets a subscriber, and the waiters then stop asking.
inline bool asleep_on(support::RedisServer& server, const std::string& channel) {
    return eventually([&] {
        if (server.command({"PUBSUB", "CHANNELS", channel}) != channel &&
            server.command({"PUBSUB", "SHARDCHANNELS", channel}) != channel) {
            return false;
        }
        const int before = server.calls("evalsha");
        return !eventually([&] { return server.calls("evalsha") != before; }, 50ms);
    });
}

/// One Redis, and two clients that stand for two processes.
class TwoClients : public testing::Test {
protected:
    bool exists(const std::string& key) { return server.command({"EXISTS", key}) == "1"; }
    long time_left(const std::string& key) { return std::stol(server.command({"PTTL", key})); }

    /// Whether the key's lease is renewed `times` times, and the key is there all along.
    bool renewed(const std::string& key, int times) {
        std::string expiry = server.command({"PEXPIRETIME", key});
        return eventually([&] {
                   const std::string before = std::exchange(expiry, server.command({"PEXPIRETIME", key}));
                   return expiry == "-2" || (expiry != before && --times == 0);
               }) &&
               expiry != "-2";
    }

    support::RedisServer server;
    Client ours{at(server.url()), long_lease};
    Client theirs{at(server.url()), long_lease};
};

inline const std::string job_channel = "redisson_lock__channel:{job}";

}  // namespace seckill::lock
