#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "gateway/limits.hpp"
#include "gateway/options.hpp"
#include "http/site.hpp"
#include "operations/stores.hpp"

namespace seckill::http {

/// The ports, the event loops with a gateway each, and the worker threads behind them.
class Server {
public:
    struct Endpoint {
        std::string host;
        std::uint16_t port = 0;
    };

    struct Options {
        Endpoint listen;
        std::optional<Endpoint> admin_listen;
        std::size_t threads = 1;
        std::size_t max_connections = 50'000;
        /// How long `/readyz` fails before the ports close.
        std::chrono::milliseconds drain{1000};
        Site site;
        /// Without it, only health and metrics are served.
        std::optional<gateway::Options> gateway;
        gateway::Limits::Rates rates;
        operations::StoreOptions stores;
    };

    /// Throws std::system_error if a port cannot be had.
    explicit Server(Options options);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Fails `/readyz`, closes the ports, and answers what was accepted, for up to 15 s.
    ~Server();

    [[nodiscard]] std::uint16_t port() const;

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace seckill::http
