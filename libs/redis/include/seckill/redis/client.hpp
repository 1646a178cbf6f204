#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/awaitable.hpp>

#include <seckill/redis/options.hpp>
#include <seckill/redis/replication.hpp>
#include <seckill/redis/reply.hpp>
#include <seckill/redis/request.hpp>
#include <seckill/redis/server_facts.hpp>

namespace seckill::redis {

/// A pipelined client: one connection to each master that it uses, made on demand and remade with
/// backoff. A command that may have run is never sent again. Use it from its executor's thread only.
class Client {
public:
    Client(const boost::asio::any_io_executor& executor, Options options);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    /// Closes.
    ~Client();

    /// Calls `done` exactly once, never from inside this call, with one reply for each command.
    void send(Request request, std::function<void(Replies)> done);
    /// As `send`. Cancellation does not end the wait: the timeouts do.
    boost::asio::awaitable<Replies> execute(Request request);

    /// Tells whether enough replicas have everything that the connection `origin` wrote or read so far.
    /// It writes a short-lived key there, then WAITs, which holds up that connection's later commands.
    /// False if that connection is gone. True, without a round trip, for 0 replicas.
    void confirm(Origin origin, Replication replication, std::function<void(bool)> done);
    boost::asio::awaitable<bool> replicated(Origin origin, Replication replication);

    /// What the connection `origin` last learnt of its server, until the executor next runs. Null if that
    /// connection is gone, or the client has no `Options::curiosity`.
    [[nodiscard]] const ServerFacts* facts(Origin origin);
    /// Gives fresh facts of every master, or none if one of them does not answer.
    void survey(std::function<void(std::vector<ServerFacts>)> done);

    /// Fails what is pending and what comes later, and leaves the executor no work.
    void close();

private:
    struct Core;
    std::shared_ptr<Core> core_;
};

}  // namespace seckill::redis
