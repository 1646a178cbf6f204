#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <system_error>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "http/message.hpp"
#include "http/socket.hpp"

namespace seckill::http {

/// Accepts connections on one port, on one event loop.
class Listener {
public:
    struct Handlers {
        /// False while earlier connections still wait to be taken on.
        std::function<bool()> ready;
        std::function<void(Socket, const IpAddress&)> accepted;
        std::function<void()> out_of_descriptors;
    };

    /// Throws std::system_error if the port cannot be had.
    Listener(boost::asio::io_context& loop, const std::string& host, std::uint16_t port, Handlers handlers);

    [[nodiscard]] std::uint16_t port() const { return port_; }

    /// Takes in what the kernel has accepted already, which closing would reset.
    void close();

private:
    void wait();
    void pause();
    void accept_some();
    std::error_code accept_one();

    boost::asio::ip::tcp::acceptor acceptor_;
    boost::asio::steady_timer pause_;
    Handlers handlers_;
    std::uint16_t port_ = 0;
};

}  // namespace seckill::http
