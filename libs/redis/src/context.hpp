#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/post.hpp>

#include <seckill/redis/options.hpp>

#include "tls.hpp"

namespace seckill::redis {

namespace asio = boost::asio;

/// What the connections of one client or subscriber share.
class Context : public std::enable_shared_from_this<Context> {
public:
    Context(asio::any_io_executor on, Options with) : executor{std::move(on)}, options{std::move(with)} {
        if (options.addresses.empty()) throw std::invalid_argument{"no Redis address is given"};
    }

    /// Read on first use, and again after a failure.
    const TlsTrust& trust() { return trust_ ? *trust_ : trust_.emplace(options.ca_file); }

    /// Calls `on_connection` later, when it is free to use or destroy the client.
    void report(const Address& address, bool connected, const std::string& detail) {
        if (!options.on_connection) return;
        asio::post(executor, [self = shared_from_this(), address, connected, detail] {
            if (!self->closed) self->options.on_connection(address, connected, detail);
        });
    }

    const asio::any_io_executor executor;
    const Options options;
    bool closed = false;

private:
    std::optional<TlsTrust> trust_;
};

}  // namespace seckill::redis
