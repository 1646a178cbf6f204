#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <string_view>

#include "base/metrics.hpp"
#include "base/server_url.hpp"
#include "model/claim.hpp"

namespace seckill::rabbitmq {

inline metrics::Link link{"rabbitmq"};

/// A queue and the way into it.
struct Route {
    std::string_view queue;
    /// Empty: the default exchange, which needs no binding.
    std::string_view exchange;
    std::string_view binding;
    std::string_view routing_key;
    std::string_view content_type;
    bool quorum = true;
};

inline constexpr Route parked_route{
    .queue = "seckill.parked", .routing_key = "seckill.parked", .content_type = "application/octet-stream"};

/// How claims travel. The other format is in hmdp/queue.hpp.
struct Format {
    Route route;
    /// How many messages a writer may hold.
    std::uint16_t prefetch = 0;
    std::vector<std::string> (*encode)(std::span<const Claim>) = nullptr;
};

inline constexpr Format batch_format{
    .route = {.queue = "seckill.orders", .routing_key = "seckill.orders", .content_type = "application/json"},
    .prefetch = 256,
    .encode = to_messages};

struct Options {
    ServerUrl url;
    std::string ca_file;
    const Format* format = &batch_format;
    /// For each request, and for a confirm while the broker has no alarm.
    std::chrono::milliseconds timeout{5000};
};

/// `amqp://user:password@host:port,host:port/vhost`, or `amqps://` for verified TLS.
ServerUrl parse_url(std::string_view url);

/// The connection is gone, and with it whatever was unconfirmed or unacknowledged. The next call makes
/// another.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause) : std::runtime_error{"RabbitMQ: " + cause} {}
};

}  // namespace seckill::rabbitmq
