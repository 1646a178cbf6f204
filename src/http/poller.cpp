#include "http/poller.hpp"

#include <sys/epoll.h>

#include <array>

namespace seckill::http {

Poller::Poller(boost::asio::io_context& loop, Ready ready) : set_{loop}, ready_{std::move(ready)} {
    const int set = epoll_create1(EPOLL_CLOEXEC);
    if (set < 0) throw_errno("cannot watch connections");
    set_.assign(set);
    wait();
}

bool Poller::add(const Socket& socket) {
    epoll_event wanted{.events = EPOLLIN | EPOLLOUT | EPOLLRDHUP | EPOLLET, .data = {.fd = socket.number()}};
    return epoll_ctl(set_.native_handle(), EPOLL_CTL_ADD, socket.number(), &wanted) == 0;
}

void Poller::wait() {
    set_.async_wait(boost::asio::posix::descriptor_base::wait_read, [this](boost::system::error_code) {
        if (!set_.is_open()) return;
        report();
        wait();
    });
}

void Poller::report() {
    // The rest wait for the loop's next turn, so that Redis is heard too.
    std::array<epoll_event, 128> events;
    const int count = epoll_wait(set_.native_handle(), events.data(), events.size(), 0);
    for (int at = 0; at < count; ++at) ready_(events[at].data.fd, events[at].events);
}

}  // namespace seckill::http
