#include "http/listener.hpp"

#include <sys/socket.h>

#include <fmt/core.h>

#include "base/log.hpp"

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
    wait();
}

void Listener::wait() {
    acceptor_.async_wait(boost::asio::socket_base::wait_read, [this](boost::system::error_code) {
        if (acceptor_.is_open()) accept_some();
    });
}

void Listener::pause() {
    pause_.expires_after(std::chrono::milliseconds{1});
    pause_.async_wait([this](boost::system::error_code) {
        if (acceptor_.is_open()) wait();
    });
}

void Listener::accept_some() {
    constexpr int most_in_a_turn = 64;
    std::error_code error;
    for (int count = 0; count < most_in_a_turn && !error && handlers_.ready(); ++count) error = accept_one();
    const bool failed = error && error != std::errc::operation_would_block;
    if (failed) {
        log::warn("accept_failed", {{"cause", error.message()}});
        handlers_.out_of_descriptors();
    }
    if (failed || !handlers_.ready()) {
        pause();
    } else {
        wait();
    }
}

std::error_code Listener::accept_one() {
    namespace ip = boost::asio::ip;
    ip::tcp::endpoint peer;
    auto size = static_cast<socklen_t>(peer.capacity());
    const int socket = accept4(acceptor_.native_handle(), peer.data(), &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0) return {errno == ECONNABORTED ? 0 : errno, std::generic_category()};
    const auto address = peer.address();
    handlers_.accepted(
        Socket{{socket, "cannot accept"}},
        (address.is_v6() ? address.to_v6() : make_address_v6(ip::v4_mapped, address.to_v4())).to_bytes());
    return {};
}

void Listener::close() {
    while (!accept_one()) {
    }
    acceptor_.close();
}

}  // namespace seckill::http
