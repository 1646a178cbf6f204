#include "http/socket.hpp"

#include <sys/epoll.h>
#include <sys/socket.h>

namespace seckill::http {
namespace {

std::optional<std::size_t> moved(ssize_t result) {
    if (result > 0) return result;
    if (result < 0 && errno == EAGAIN) return 0;
    return std::nullopt;
}

}  // namespace

void Socket::notice(std::uint32_t events) {
    hung_up_ = hung_up_ || (events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR)) != 0;
    readable_ = readable_ || hung_up_ || (events & EPOLLIN) != 0;
}

std::optional<std::size_t> Socket::read(std::span<char> space) {
    const auto size = moved(recv(number(), space.data(), space.size(), 0));
    // A short read took all there was, but for an end that came with the data and is not announced again.
    readable_ = size == space.size() || (size > 0 && hung_up_);
    return size;
}

std::optional<std::size_t> Socket::write(std::string_view bytes) {
    return bytes.empty() ? 0 : moved(send(number(), bytes.data(), bytes.size(), MSG_NOSIGNAL));
}

void Socket::end_output() {
    shutdown(number(), SHUT_WR);
}

}  // namespace seckill::http
