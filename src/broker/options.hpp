#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <string_view>

#include "domain/message.hpp"
#include "domain/server_url.hpp"

namespace seckill::broker {

struct Options {
    domain::ServerUrl url;
    std::string ca_file;
    domain::MessageFormat format = domain::MessageFormat::batch;
    /// For each request, and for a confirm while the broker has no alarm.
    std::chrono::milliseconds timeout{5000};
};

/// `amqp://user:password@host:port,host:port/vhost`, or `amqps://` for verified TLS.
domain::ServerUrl parse_url(std::string_view url);

/// The connection is gone, and with it whatever was unconfirmed or unacknowledged. The next call makes
/// another.
class Error : public std::runtime_error {
public:
    explicit Error(const std::string& cause) : std::runtime_error{"RabbitMQ: " + cause} {}
};

}  // namespace seckill::broker
