#pragma once

#include <cstdint>
#include <functional>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

#include "http/socket.hpp"

namespace seckill::http {

/// Reports each time that a socket becomes readable or writable. Asio cannot wait for a socket without a
/// system call, which would be one in three of a purchase's; so it waits only for this one epoll set.
class Poller {
public:
    /// It may also be called without cause.
    using Ready = std::function<void(int socket, std::uint32_t events)>;

    Poller(boost::asio::io_context& loop, Ready ready);

    /// Watches the socket until it is closed. False if the kernel has no room for that.
    bool add(const Socket& socket);
    void close() { set_.close(); }

private:
    void wait();
    void report();

    boost::asio::posix::stream_descriptor set_;
    Ready ready_;
};

}  // namespace seckill::http
