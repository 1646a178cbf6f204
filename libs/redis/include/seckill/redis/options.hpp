#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace seckill::redis {

enum class Topology : std::uint8_t { single, sentinel, cluster };

/// What a client asks each server about itself.
enum class Curiosity : std::uint8_t {
    none,
    replication,  ///< INFO, and the replicas that Sentinel or the cluster lists.
    durability,   ///< Those, and CONFIG GET.
};

struct Address {
    std::string host;
    std::uint16_t port = 0;

    friend bool operator==(const Address&, const Address&) = default;
};

struct Options {
    Topology topology = Topology::single;
    /// The server, the sentinels, or some nodes of the cluster.
    std::vector<Address> addresses{{.host = "127.0.0.1", .port = 6379}};
    std::string master_name;
    int database = 0;
    std::string user;
    std::string password;
    std::string sentinel_user;
    std::string sentinel_password;

    /// The certificate and the host name are always verified.
    bool tls = false;
    /// Empty: the system's authorities.
    std::string ca_file;

    std::chrono::milliseconds connect_timeout{1000};
    /// How long a reply may take before the connection is given up.
    std::chrono::milliseconds reply_timeout{2000};
    /// Commands that one connection may have queued or in flight; more are `Fault::not_sent`.
    std::size_t max_pending = 100'000;

    /// The client asks on connecting, and again every half second for as long as it uses the connection.
    Curiosity curiosity = Curiosity::none;

    /// Told when a connection is made, lost or cannot be made. `detail` never holds a secret.
    std::function<void(const Address&, bool connected, std::string_view detail)> on_connection;
};

/// Reads one of these, with `rediss` in place of `redis` for TLS:
///
///     redis://[[user]:password@]host[:port][/database]
///     redis+sentinel://[[user]:password@]host[:port],.../master-name[/database]
///     redis+cluster://[[user]:password@]host[:port],...
///
/// The query may hold `ca_file`, `sentinel_user` and `sentinel_password`. Throws std::invalid_argument,
/// whose text names the cause and never repeats the password.
Options parse_url(std::string_view url);

}  // namespace seckill::redis
