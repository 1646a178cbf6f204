#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "http/message.hpp"

namespace boost::asio {
class io_context;
}

namespace seckill::http {

/// The ports, and the event loops that run an application each.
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
        /// Time for a load balancer to notice that the server is stopping.
        std::chrono::milliseconds drain{1000};
    };
    using MakeApplication = std::function<Application(boost::asio::io_context&)>;

    static std::size_t connections_per_loop(const Options& options);

    /// Throws std::system_error if a port cannot be had.
    Server(const Options& options, const MakeApplication& make_application);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Ends every connection and loop.
    ~Server();

    /// Closes the ports after `Options::drain`, and answers what was accepted, for up to 15 s.
    void drain();

    /// Runs `change` while every loop rests between two of its steps, so that what they read needs no lock.
    void while_paused(const std::function<void()>& change);

    [[nodiscard]] std::uint16_t port() const;

private:
    class Core;
    std::unique_ptr<Core> core_;
};

}  // namespace seckill::http
