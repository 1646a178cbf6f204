#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "api/site.hpp"
#include "http/server.hpp"
#include "journal/stores.hpp"
#include "purchase/limits.hpp"
#include "purchase/options.hpp"

namespace seckill::api {

/// The HTTP server with the routes, a gateway on each of its loops, and the worker threads behind them.
class Front {
public:
    struct Options {
        http::Server::Options server;
        Site site;
        /// Without it, only health and metrics are served.
        std::optional<purchase::Options> gateway;
        purchase::Limits::Rates rates;
        StoreOptions stores;
    };

    /// Throws std::system_error if a port cannot be had.
    explicit Front(Options options);
    /// Fails `/readyz`, closes the ports, and answers what was accepted.
    ~Front();

    /// Takes over the limits, admin tokens, origins and webhooks' names of `options`. No connection notices.
    void reload(const Options& options);

    [[nodiscard]] std::uint16_t port() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace seckill::api
