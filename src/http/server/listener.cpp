#include "http/server/listener.hpp"

#include <system_error>

#include <fmt/core.h>

#include "metrics/log.hpp"

namespace seckill::http {

Listener::Listener(boost::asio::io_context& loop, const std::string& host, std::uint16_t port,
                   Handlers handlers)
    : acceptor_{loop}, pause_{loop}, handlers_{std::move(handlers)} {
    using boost::asio::ip::tcp;
    try {
        const tcp::endpoint endpoint{boost::asio::ip::make_address(host), port};
        acceptor_.open(endpoint.protocol());
        fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
        acceptor_.set_option(tcp::acceptor::reuse_address{true});
        acceptor_.set_option(tcp::no_delay{true});  // Accepted sockets inherit it.
        acceptor_.bind(endpoint);
        acceptor_.listen(65'535);
        acceptor_.non_blocking(true);
        port_ = acceptor_.local_endpoint().port();
    } catch (const boost::system::system_error& error) {
        throw std::system_error{error.code().value(), std::generic_category(),
                                fmt::format("cannot listen on {}:{}", host, port)};
    }
    accept();
}

void Listener::accept() {
    acceptor_.async_accept(handlers_.next_loop(), peer_,
                           [this](boost::system::error_code error, Socket socket) {
                               if (!error) hand_over(std::move(socket));
                               if (!acceptor_.is_open()) return;
                               if (!error) {
                                   accept();
                                   return;
                               }
                               log::warn("accept_failed", {{"cause", error.message()}});
                               handlers_.out_of_descriptors();
                               pause_.expires_after(std::chrono::milliseconds{1});
                               pause_.async_wait([this](boost::system::error_code) {
                                   if (acceptor_.is_open()) accept();
                               });
                           });
}

void Listener::hand_over(Socket socket) const {
    namespace ip = boost::asio::ip;
    const auto address = peer_.address();
    handlers_.accepted(
        std::move(socket),
        (address.is_v6() ? address.to_v6() : make_address_v6(ip::v4_mapped, address.to_v4())).to_bytes());
}

void Listener::close() {
    boost::system::error_code error;
    while (true) {
        Socket socket = acceptor_.accept(handlers_.next_loop(), peer_, error);
        if (error) break;
        hand_over(std::move(socket));
    }
    std::ignore = acceptor_.close(error);
}

}  // namespace seckill::http
