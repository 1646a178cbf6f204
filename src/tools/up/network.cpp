#include "tools/up/network.hpp"

#include <netdb.h>
#include <sys/socket.h>

#include <memory>
#include <random>
#include <stdexcept>

#include "base/descriptor.hpp"

namespace seckill::cli::up {
namespace {

struct Socket {
    explicit Socket(const Settings::Endpoint& endpoint) {
        const addrinfo hints{.ai_flags = AI_NUMERICHOST | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
        addrinfo* found = nullptr;
        if (getaddrinfo(endpoint.host.c_str(), std::to_string(endpoint.port).c_str(), &hints, &found) != 0) {
            throw std::invalid_argument{to_string(endpoint) + " is not an address"};
        }
        address.reset(found);
        descriptor =
            Descriptor{socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0), "cannot open a socket"};
    }

    template <class Value>
    void set(int option, const Value& value) const {
        setsockopt(descriptor.get(), SOL_SOCKET, option, &value, sizeof value);
    }

    std::unique_ptr<addrinfo, void (*)(addrinfo*)> address{nullptr, freeaddrinfo};
    Descriptor descriptor;
};

}  // namespace

std::error_code obstacle_to_listening(const Settings::Endpoint& endpoint) {
    const Socket probe{endpoint};
    probe.set(SO_REUSEADDR, 1);
    if (bind(probe.descriptor.get(), probe.address->ai_addr, probe.address->ai_addrlen) == 0) return {};
    return {errno, std::generic_category()};
}

std::uint16_t free_port() {
    std::random_device random;
    std::uniform_int_distribution<std::uint16_t> below_ephemeral_ports{22'000, 32'000};
    for (int attempt = 0; attempt < 1000; ++attempt) {
        const std::uint16_t port = below_ephemeral_ports(random);
        if (!obstacle_to_listening(loopback(port))) return port;
    }
    throw std::runtime_error{"found no free port on 127.0.0.1"};
}

std::string first_answer(const Settings::Endpoint& endpoint, std::string_view request) {
    const Socket probe{endpoint};
    const int connection = probe.descriptor.get();
    probe.set(SO_RCVTIMEO, timeval{.tv_sec = 1});
    probe.set(SO_SNDTIMEO, timeval{.tv_sec = 1});
    if (connect(connection, probe.address->ai_addr, probe.address->ai_addrlen) != 0) return {};
    if (send(connection, request.data(), request.size(), MSG_NOSIGNAL) < 0) return {};

    std::string answer(256, '\0');
    const ssize_t length = recv(connection, answer.data(), answer.size(), 0);
    answer.resize(length < 0 ? 0 : static_cast<std::size_t>(length));
    return answer;
}

}  // namespace seckill::cli::up
