#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include <seckill/redis/options.hpp>
#include <seckill/redis/replication.hpp>
#include <seckill/redis/reply.hpp>
#include <seckill/redis/request.hpp>
#include <seckill/redis/server_facts.hpp>

namespace seckill::redis {

/// `Client` for code that may block. It runs on the calling thread, so one thread uses it at a time.
class BlockingClient {
public:
    explicit BlockingClient(Options options);
    BlockingClient(const BlockingClient&) = delete;
    BlockingClient& operator=(const BlockingClient&) = delete;
    ~BlockingClient();

    Replies execute(Request request);
    /// See `Client::confirm`.
    bool replicated(Origin origin, Replication replication);
    /// See `Client::facts`. They last until the next call.
    [[nodiscard]] const ServerFacts* facts(Origin origin);
    /// See `Client::survey`.
    std::vector<ServerFacts> survey();
    /// The masters as they are now. Throws `Exception` if they cannot be found.
    std::vector<Address> masters();

private:
    struct Loop;
    std::unique_ptr<Loop> loop_;
};

/// `Subscriber` of one channel for code that may block. It runs on the calling thread.
class BlockingSubscriber {
public:
    BlockingSubscriber(Options options, std::string channel);
    BlockingSubscriber(const BlockingSubscriber&) = delete;
    BlockingSubscriber& operator=(const BlockingSubscriber&) = delete;
    ~BlockingSubscriber();

    /// The messages that have arrived; if there are none, waits up to `timeout` for the first.
    std::vector<std::string> receive(std::chrono::milliseconds timeout);

private:
    struct Loop;
    std::unique_ptr<Loop> loop_;
};

}  // namespace seckill::redis
