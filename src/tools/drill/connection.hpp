#pragma once

#include <array>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "tools/drill/target.hpp"

namespace seckill::cli::drill {

namespace asio = boost::asio;

/// What the connections to one target share.
struct Site {
    /// Throws if the host is unknown.
    Site(asio::io_context& loop, Target where);

    /// A whole request.
    [[nodiscard]] std::string request(std::string_view method, std::string_view path,
                                      std::string_view authorization, std::string_view json = {}) const;

    Target target;
    asio::ip::tcp::resolver::results_type addresses;
    std::optional<asio::ssl::context> tls;
};

struct Response {
    unsigned status = 0;  ///< 0: there was none.
    std::string body;     ///< Or why there was none.
    bool sent = true;     ///< False if the request surely never left.
};

/// One keep-alive HTTP/1.1 connection, which is opened whenever it is needed.
class Connection {
public:
    using Clock = std::chrono::steady_clock;

    Connection(asio::io_context& loop, Site& site) : site_{&site}, socket_{loop} {}

    /// `request` must live until it ends.
    asio::awaitable<Response> exchange(std::string_view request);

    /// Ends an exchange that began before `moment`. One clock for all is cheaper than a timer for each.
    void abandon_if_begun_before(Clock::time_point moment);

private:
    asio::awaitable<void> connect();
    asio::awaitable<std::size_t> write_some(std::string_view bytes);
    asio::awaitable<std::size_t> read_some(asio::mutable_buffer space);

    Site* site_;
    asio::ip::tcp::socket socket_;
    std::optional<asio::ssl::stream<asio::ip::tcp::socket&>> tls_;
    Clock::time_point begun_ = Clock::time_point::max();
    std::array<char, 8192> buffer_{};
};

}  // namespace seckill::cli::drill
