#include "support/proxy.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "support/port.hpp"

namespace seckill::support {
namespace {

using Clock = std::chrono::steady_clock;

/// What is done to the bytes that travel one way.
struct Treatment {
    std::chrono::milliseconds delay{0};
    bool hold = false;
    bool drop = false;
};

/// One direction of one connection.
struct Flow {
    struct Chunk {
        Clock::time_point received;
        std::string bytes;
    };

    std::deque<Chunk> chunks;
    bool ended = false;
    bool lost_bytes = false;

    std::size_t receive(const Descriptor& from, const Treatment& treatment) {
        if (ended) return 0;
        std::array<char, 65536> buffer;
        const auto size = ::recv(from.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
        if (size <= 0) {
            ended = size == 0 || errno != EAGAIN;
            return 0;
        }
        if (treatment.drop) {
            lost_bytes = true;
        } else {
            chunks.push_back({Clock::now(), {buffer.data(), static_cast<std::size_t>(size)}});
        }
        return size;
    }

    void deliver(const Descriptor& to, const Treatment& treatment) {
        while (!treatment.hold && !chunks.empty() &&
               chunks.front().received + treatment.delay <= Clock::now()) {
            auto& bytes = chunks.front().bytes;
            const auto sent = ::send(to.get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
            if (sent < 0 && errno == EAGAIN) return;
            if (sent < 0 || bytes.erase(0, sent).empty()) chunks.pop_front();
        }
    }

    [[nodiscard]] bool waits(const Treatment& treatment) const { return !chunks.empty() && !treatment.hold; }
    [[nodiscard]] bool finished() const { return ended && chunks.empty(); }
};

struct Tunnel {
    Descriptor client;
    Descriptor server;
    Flow requests;
    Flow replies;
};

void send_promptly(const Descriptor& socket) {
    const int on = 1;
    ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

}  // namespace

/// The thread that moves the bytes. Only it touches what is not atomic; others hand it a change.
class Proxy::Pump {
public:
    explicit Pump(std::uint16_t target_port) : target{target_port}, thread_{[this] { run(); }} {}
    ~Pump() {
        apply([this] { stopping_ = true; });
        thread_.join();
    }

    void apply(std::function<void()> change) {
        std::packaged_task<void()> task{std::move(change)};
        auto applied = task.get_future();
        {
            const std::scoped_lock lock{mutex_};
            changes_.push_back(std::move(task));
        }
        ::eventfd_write(wake_.get(), 1);
        applied.get();
    }

    const Port port;
    std::uint16_t target;
    Descriptor listener = port.listen();
    std::list<Tunnel> tunnels;
    Treatment requests;
    Treatment replies;
    std::atomic<std::size_t> connections = 0;
    std::atomic<std::size_t> request_bytes = 0;
    std::atomic<std::size_t> reply_bytes = 0;

private:
    void run() {
        while (!stopping_) {
            if (await_events()) accept();
            for (auto& tunnel : tunnels) {
                const auto asked = tunnel.requests.receive(tunnel.client, requests);
                request_bytes += asked;
                // A test may see the request's effect, and call `restore`, before its reply has come here.
                if (asked > 0 && replies.drop) tunnel.replies.lost_bytes = true;
                tunnel.requests.deliver(tunnel.server, requests);
                reply_bytes += tunnel.replies.receive(tunnel.server, replies);
                tunnel.replies.deliver(tunnel.client, replies);
            }
            tunnels.remove_if(
                [](const Tunnel& each) { return each.requests.finished() || each.replies.finished(); });

            eventfd_t count = 0;
            ::eventfd_read(wake_.get(), &count);
            const std::scoped_lock lock{mutex_};
            for (auto& change : std::exchange(changes_, {})) change();
        }
    }

    /// Returns whether a client is at the door.
    bool await_events() {
        std::vector<pollfd> watched{{listener.get(), POLLIN, 0}, {wake_.get(), POLLIN, 0}};
        bool waiting = false;
        for (const auto& tunnel : tunnels) {
            if (!tunnel.requests.ended) watched.push_back({tunnel.client.get(), POLLIN, 0});
            if (!tunnel.replies.ended) watched.push_back({tunnel.server.get(), POLLIN, 0});
            waiting = waiting || tunnel.requests.waits(requests) || tunnel.replies.waits(replies);
        }
        ::poll(watched.data(), watched.size(), waiting ? 2 : -1);
        return watched.front().revents != 0;
    }

    void accept() {
        Descriptor client{::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)};
        Descriptor server = connect_to(target);
        ++connections;
        if (!client || !server) return;
        send_promptly(client);
        send_promptly(server);
        tunnels.push_back({.client = std::move(client), .server = std::move(server)});
    }

    Descriptor wake_{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    std::mutex mutex_;
    std::vector<std::packaged_task<void()>> changes_;
    bool stopping_ = false;
    std::thread thread_;
};

Proxy::Proxy(std::uint16_t target_port) : pump_{std::make_unique<Pump>(target_port)} {}

Proxy::~Proxy() = default;

std::uint16_t Proxy::port() const {
    return pump_->port.number();
}

std::string Proxy::url() const {
    return "redis://127.0.0.1:" + pump_->port.text();
}

void Proxy::delay_replies(std::chrono::milliseconds delay) {
    pump_->apply([&] { pump_->replies.delay = delay; });
}

void Proxy::hold_replies() {
    pump_->apply([&] { pump_->replies.hold = true; });
}

void Proxy::hold_requests() {
    pump_->apply([&] { pump_->requests.hold = true; });
}

void Proxy::drop_replies() {
    pump_->apply([&] { pump_->replies.drop = true; });
}

void Proxy::black_hole() {
    pump_->apply([&] { pump_->requests.drop = pump_->replies.drop = true; });
}

void Proxy::cut() {
    pump_->apply([&] { pump_->tunnels.clear(); });
}

void Proxy::refuse() {
    pump_->apply([&] {
        pump_->listener = {};
        pump_->tunnels.clear();
    });
}

void Proxy::restore() {
    pump_->apply([&] {
        pump_->requests = pump_->replies = {};
        pump_->tunnels.remove_if(
            [](const Tunnel& each) { return each.requests.lost_bytes || each.replies.lost_bytes; });
        if (!pump_->listener) pump_->listener = pump_->port.listen();
    });
}

void Proxy::retarget(std::uint16_t target_port) {
    pump_->apply([&] { pump_->target = target_port; });
}

std::size_t Proxy::connections() const {
    return pump_->connections;
}

std::size_t Proxy::request_bytes() const {
    return pump_->request_bytes;
}

std::size_t Proxy::reply_bytes() const {
    return pump_->reply_bytes;
}

}  // namespace seckill::support
