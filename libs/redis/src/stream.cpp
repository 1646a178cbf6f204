#include "stream.hpp"

#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

namespace seckill::redis {
namespace {

using ErrorCode = boost::system::error_code;

/// A write buffer that one large batch has grown past this is given back.
constexpr std::size_t largest_idle_buffer = 1 << 20;

/// Asio's own `open` cannot set close-on-exec.
ErrorCode open_socket(asio::ip::tcp::socket& socket, const asio::ip::tcp& protocol) {
    const int descriptor = ::socket(protocol.family(), SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0) return {errno, boost::system::system_category()};

    const auto set = [descriptor](int level, int option, int value) {
        ::setsockopt(descriptor, level, option, &value, sizeof value);
    };
    set(IPPROTO_TCP, TCP_NODELAY, 1);
    // Keeps an idle connection alive in firewalls, and finds a dead one before a command is lost on it.
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, 15);
    set(IPPROTO_TCP, TCP_KEEPINTVL, 5);
    set(IPPROTO_TCP, TCP_KEEPCNT, 3);

    ErrorCode error;
    if (socket.assign(protocol, descriptor, error)) ::close(descriptor);
    return error;
}

std::string describe_loss(const ErrorCode& error) {
    return error == asio::error::eof ? "the server closed the connection" : error.message();
}

}  // namespace

Stream::Stream(std::shared_ptr<Context> context, Events events)
    : context_{std::move(context)},
      events_{std::move(events)},
      resolver_{context_->executor},
      socket_{context_->executor} {}

void Stream::open(const Address& address) {
    try {
        if (context_->options.tls) tls_.emplace(context_->trust(), address.host);
        resolve(address);
    } catch (const std::runtime_error& error) {
        fail_later(error.what());
    }
}

void Stream::resolve(const Address& address) {
    // The resolver starts a thread, which an IP address can do without.
    ErrorCode not_numeric;
    const auto ip = asio::ip::make_address(address.host, not_numeric);
    if (!not_numeric) {
        untried_.emplace_back(ip, address.port);
        connect_next({});
        return;
    }
    resolver_.async_resolve(
        address.host, std::to_string(address.port), Tcp::resolver::numeric_service,
        [self = shared_from_this()](ErrorCode error, const Tcp::resolver::results_type& found) {
            if (self->closed_) return;
            for (const auto& entry : found) self->untried_.push_back(entry.endpoint());
            self->connect_next(error);
        });
}

void Stream::connect_next(const ErrorCode& last_error) {
    if (untried_.empty()) return fail_later("cannot connect: " + last_error.message());
    const auto endpoint = untried_.front();
    untried_.pop_front();

    socket_ = Tcp::socket{context_->executor};
    if (const auto error = open_socket(socket_, endpoint.protocol())) return connect_next(error);
    socket_.async_connect(endpoint, [self = shared_from_this()](ErrorCode error) {
        if (self->closed_) return;
        if (error) return self->connect_next(error);
        self->connected_ = true;
        self->flush();
        self->read();
    });
}

void Stream::read() {
    socket_.async_read_some(asio::buffer(input_),
                            [self = shared_from_this()](ErrorCode error, std::size_t size) {
                                if (self->closed_) return;
                                if (error) return self->fail(describe_loss(error));
                                self->received({self->input_.data(), size});
                                if (!self->closed_) self->read();
                            });
}

void Stream::received(std::string_view bytes) {
    if (tls_) {
        try {
            bytes = tls_->decrypt(bytes);
        } catch (const std::runtime_error& error) {
            return fail(error.what());
        }
        flush();
    }
    if (!bytes.empty()) events_.on_bytes(bytes);
}

void Stream::flush() {
    if (!connected_ || !writing_.empty()) return;
    if (!tls_) {
        flushed_ += queued_.size();
        writing_.swap(queued_);
    } else {
        try {
            if (tls_->established() && !queued_.empty()) {
                flushed_ += queued_.size();
                tls_->encrypt(std::exchange(queued_, {}));
            }
        } catch (const std::runtime_error& error) {
            return fail_later(error.what());
        }
        tls_->drain_into(writing_);
    }
    if (!writing_.empty()) write_from(0);
}

void Stream::write_from(std::size_t offset) {
    socket_.async_write_some(asio::buffer(writing_) + offset,
                             [self = shared_from_this(), offset](ErrorCode error, std::size_t size) {
                                 // The pending read reports the error, after what has arrived.
                                 if (self->closed_ || error) return;
                                 auto& buffer = self->writing_;
                                 if (offset + size < buffer.size()) return self->write_from(offset + size);
                                 buffer.clear();
                                 if (buffer.capacity() > largest_idle_buffer) buffer.shrink_to_fit();
                                 self->flush();
                             });
}

void Stream::close() {
    closed_ = true;
    connected_ = false;
    resolver_.cancel();
    socket_ = Tcp::socket{context_->executor};
}

void Stream::fail(const std::string& cause) {
    if (closed_) return;
    close();
    events_.on_closed(cause);
}

void Stream::fail_later(std::string cause) {
    connected_ = false;
    asio::post(context_->executor,
               [self = shared_from_this(), cause = std::move(cause)] { self->fail(cause); });
}

}  // namespace seckill::redis
