#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include <boost/asio/ip/tcp.hpp>

#include "context.hpp"
#include "tls.hpp"

namespace seckill::redis {

/// Bytes to and from one address, over TCP and perhaps TLS. A read is always pending, so a close by the
/// peer is noticed at once. No event comes from inside a call, or after `close` or `on_closed`.
class Stream : public std::enable_shared_from_this<Stream> {
public:
    struct Events {
        std::function<void(std::string_view bytes)> on_bytes;
        std::function<void(const std::string& cause)> on_closed;
    };

    Stream(std::shared_ptr<Context> context, Events events);

    void open(const Address& address);
    void close();

    void append(std::string_view bytes) { queued_ += bytes; }
    /// Writes now if it can. What is appended during a write goes out together after it.
    void flush();

    /// Bytes appended so far, and how many of them may have left.
    [[nodiscard]] std::uint64_t appended() const { return flushed_ + queued_.size(); }
    [[nodiscard]] std::uint64_t flushed() const { return flushed_; }
    [[nodiscard]] bool in_tls_handshake() const { return connected_ && tls_ && !tls_->established(); }

private:
    using Tcp = asio::ip::tcp;

    void resolve(const Address& address);
    void connect_next(const boost::system::error_code& last_error);
    void read();
    void received(std::string_view bytes);
    void write_from(std::size_t offset);
    void fail(const std::string& cause);
    void fail_later(std::string cause);

    std::shared_ptr<Context> context_;
    Events events_;
    Tcp::resolver resolver_;
    Tcp::socket socket_;
    std::deque<Tcp::endpoint> untried_;
    std::optional<TlsSession> tls_;
    bool connected_ = false;
    bool closed_ = false;

    std::string queued_;
    std::string writing_;
    std::uint64_t flushed_ = 0;
    std::array<char, 65536> input_;
};

}  // namespace seckill::redis
