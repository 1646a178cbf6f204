#include "support/port.hpp"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace seckill::support {
namespace {

sockaddr_in loopback(std::uint16_t port) {
    return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

void check_call(int result, const char* name) {
    if (result < 0) throw std::system_error{errno, std::generic_category(), name};
}

Descriptor new_socket() {
    Descriptor socket{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    check_call(socket.get(), "socket");
    return socket;
}

Descriptor bound_to(std::uint16_t port) {
    Descriptor socket = new_socket();
    const int on = 1;
    check_call(::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on), "setsockopt");
    const auto address = loopback(port);
    check_call(::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), "bind");
    return socket;
}

}  // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) ::close(number_);
}

Port::Port() : reservation_{bound_to(0)} {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    check_call(::getsockname(reservation_.get(), reinterpret_cast<sockaddr*>(&address), &size),
               "getsockname");
    number_ = ntohs(address.sin_port);
}

Descriptor Port::listen() const {
    Descriptor socket = bound_to(number_);
    check_call(::listen(socket.get(), SOMAXCONN), "listen");
    return socket;
}

Descriptor connect_to(std::uint16_t port) {
    Descriptor socket = new_socket();
    const auto address = loopback(port);
    if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) < 0) return {};
    return socket;
}

}  // namespace seckill::support
