#include "tools/drill/connection.hpp"

#include <fmt/format.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <cstring>

namespace seckill::cli::drill {
namespace {

using ResponseParser = boost::beast::http::response_parser<boost::beast::http::string_body>;

/// Returns how many bytes it used; the rest are to be offered again with more.
std::size_t feed(ResponseParser& parser, asio::const_buffer bytes) {
    boost::system::error_code error;
    const std::size_t used = parser.put(bytes, error);
    if (error && error != boost::beast::http::error::need_more) throw boost::system::system_error{error};
    return used;
}

}  // namespace

Site::Site(asio::io_context& loop, Target where) : target{std::move(where)} {
    boost::system::error_code error;
    addresses = asio::ip::tcp::resolver{loop}.resolve(target.host, target.port,
                                                      asio::ip::tcp::resolver::numeric_service, error);
    if (error) throw std::runtime_error{fmt::format("cannot find {}: {}", target.host, error.message())};
    if (!target.tls) return;

    tls.emplace(asio::ssl::context::tls_client);
    tls->set_default_verify_paths();
    tls->set_verify_mode(asio::ssl::verify_peer);
}

std::string Site::request(std::string_view method, std::string_view path, std::string_view authorization,
                          std::string_view json) const {
    return fmt::format("{} {}{} HTTP/1.1\r\nHost: {}\r\nAuthorization: {}\r\n{}Content-Length: {}\r\n\r\n{}",
                       method, target.prefix, path, target.authority, authorization,
                       json.empty() ? "" : "Content-Type: application/json\r\n", json.size(), json);
}

asio::awaitable<Response> Connection::exchange(std::string_view request) {
    Response response{.sent = false};
    bool reusable = false;
    begun_ = Clock::now();
    try {
        if (!socket_.is_open()) co_await connect();
        response.sent = true;
        for (std::string_view rest = request; !rest.empty();) rest.remove_prefix(co_await write_some(rest));

        ResponseParser parser;
        parser.eager(true);
        for (std::size_t held = 0; !parser.is_done();) {
            held += co_await read_some(asio::buffer(buffer_) + held);
            const std::size_t used = feed(parser, asio::buffer(buffer_, held));
            held -= used;
            std::memmove(buffer_.data(), buffer_.data() + used, held);
            if (held == buffer_.size()) throw boost::system::system_error{asio::error::message_size};
        }
        reusable = parser.keep_alive();
        response.status = parser.get().result_int();
        response.body = std::move(parser.get().body());
    } catch (const boost::system::system_error& error) {
        response.body =
            error.code() == asio::error::operation_aborted ? "no answer in time" : error.code().message();
    }
    if (!reusable) abandon_if_begun_before(Clock::time_point::max());
    begun_ = Clock::time_point::max();
    co_return response;
}

void Connection::abandon_if_begun_before(Clock::time_point moment) {
    if (begun_ < moment && socket_.is_open()) socket_.close();
}

asio::awaitable<void> Connection::connect() {
    co_await asio::async_connect(socket_, site_->addresses, asio::use_awaitable);
    socket_.set_option(asio::ip::tcp::no_delay{true});
    if (!site_->tls) co_return;

    tls_.emplace(socket_, *site_->tls);
    const char* host = site_->target.host.c_str();
    SSL_set1_host(tls_->native_handle(), host);
    SSL_set_tlsext_host_name(tls_->native_handle(), host);
    co_await tls_->async_handshake(asio::ssl::stream_base::client, asio::use_awaitable);
}

asio::awaitable<std::size_t> Connection::write_some(std::string_view bytes) {
    if (tls_) return tls_->async_write_some(asio::buffer(bytes), asio::use_awaitable);
    return socket_.async_write_some(asio::buffer(bytes), asio::use_awaitable);
}

asio::awaitable<std::size_t> Connection::read_some(asio::mutable_buffer space) {
    if (tls_) return tls_->async_read_some(space, asio::use_awaitable);
    return socket_.async_read_some(space, asio::use_awaitable);
}

}  // namespace seckill::cli::drill
