#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "http/server/connection.hpp"

namespace seckill::http {

/// Accepts connections on one port, on one event loop.
class Listener {
public:
    struct Handlers {
        /// The loop that is to own the next connection.
        std::function<boost::asio::io_context&()> next_loop;
        std::function<void(Socket, const IpAddress&)> accepted;
        std::function<void()> out_of_descriptors;
    };

    /// Throws std::system_error if the port cannot be had.
    Listener(boost::asio::io_context& loop, const std::string& host, std::uint16_t port, Handlers handlers);

    [[nodiscard]] std::uint16_t port() const { return port_; }

    /// Takes in what the kernel has accepted already, which closing would reset.
    void close();

private:
    void accept();
    void hand_over(Socket socket) const;

    boost::asio::ip::tcp::acceptor acceptor_;
    boost::asio::steady_timer pause_;
    boost::asio::ip::tcp::endpoint peer_;
    Handlers handlers_;
    std::uint16_t port_ = 0;
};

}  // namespace seckill::http
