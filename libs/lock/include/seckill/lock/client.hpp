#pragma once

#include <chrono>
#include <cstddef>
#include <memory>

#include <seckill/redis/options.hpp>
#include <seckill/redis/replication.hpp>

namespace seckill::lock {

namespace detail {
struct Access;
class ClientCore;
}  // namespace detail

struct ClientOptions {
    /// The lease of locks that have no fixed one. It is renewed after every third of it.
    std::chrono::milliseconds watchdog_lease{30'000};
    /// A grant or a renewal counts only once this many replicas have it. By default, those are all that
    /// could be promoted, which Redis must be allowed to tell through INFO.
    redis::Replication replication{.replicas = redis::auto_replicas};
    /// How long an acquisition goes on trying while Redis is unreachable, if its deadline allows.
    std::chrono::milliseconds outage_limit{10'000};
    /// Blocking calls that may each use a connection of their own at one time. Others share one.
    std::size_t direct_connections = 8;
};

/// The way to one Redis: a server, a Sentinel group or a cluster. Any number of threads may share it.
/// It has one thread, which renews leases and hears releases, and it connects on demand.
class Client {
public:
    /// Throws `Error` for bad options, never because Redis is down.
    explicit Client(redis::Options redis, ClientOptions options = {});
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    /// Gives unfinished releases a quarter of a second. Locks still held are reported lost and left to
    /// expire; waiting and later calls end as `Status::closed`.
    ~Client();

private:
    friend detail::Access;
    std::shared_ptr<detail::ClientCore> core_;
};

}  // namespace seckill::lock
