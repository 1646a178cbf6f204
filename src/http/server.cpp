#include "http/server.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <deque>
#include <future>
#include <vector>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>

#include "base/threads.hpp"
#include "http/connection.hpp"
#include "http/listener.hpp"

namespace seckill::http {

namespace asio = boost::asio;

/// Leaves descriptors for the connections to Redis, RabbitMQ and MySQL, so that a crowd cannot cut them off.
std::size_t Server::connections_per_loop(const Options& options) {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    const auto spare = std::min<rlim_t>(files.rlim_cur * 3 / 4, 256 + 48 * options.threads);
    return std::max<std::size_t>(
        1, std::min<rlim_t>(options.max_connections, files.rlim_cur - spare) / options.threads);
}

class Server::Core {
public:
    Core(const Options& options, const MakeApplication& make_application) : options_{options} {
        while (loops_.size() < options_.threads) loops_.emplace_back(options_, make_application);
        listen(options_.listen, /*admin_port=*/false);
        if (options_.admin_listen) listen(*options_.admin_listen, /*admin_port=*/true);
        for (auto& loop : loops_)
            loop.thread = start_thread("http", [&loop](const auto&) { loop.context.run(); });
    }

    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;

    void drain() {
        on_each_loop([](Loop& loop) { loop.connections.end_keep_alive(); });
        sleep_unless_stopped({}, options_.drain);
        on(loops_.front(), [this](Loop&) {
            for (auto& listener : listeners_) listener.close();
        });
        on_each_loop([](Loop& loop) {
            loop.connections.end_idle();
            loop.application.finish();
        });
        for (int round = 0; round < 1500 && open_connections > 0; ++round)
            sleep_unless_stopped({}, std::chrono::milliseconds{10});
    }

    void while_paused(const std::function<void()>& change) {
        std::promise<void> go_on;  // Its end lets the loops go, also if `change` throws.
        const auto pause_over = go_on.get_future().share();
        std::vector<std::future<void>> paused;
        for (auto& loop : loops_) {
            std::promise<void> arrived;
            paused.push_back(arrived.get_future());
            asio::post(loop.context, [arrived = std::move(arrived), pause_over]() mutable {
                arrived.set_value();
                pause_over.wait();
            });
        }
        for (const auto& loop : paused) loop.wait();
        change();
    }

    ~Core() {
        on_each_loop([](Loop& loop) {
            loop.connections.close_all();
            loop.application.close();
            loop.work.reset();
        });
        for (auto& loop : loops_) loop.thread.join();
    }

    [[nodiscard]] std::uint16_t port() const { return listeners_.front().port(); }

private:
    struct Loop {
        Loop(const Options& options, const MakeApplication& make_application)
            : application{make_application(context)},
              connections{context, connections_per_loop(options), application} {}

        asio::io_context context{1};
        asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
        Application application;
        Connections connections;
        std::jthread thread;
    };

    void listen(const Endpoint& endpoint, bool admin_port) {
        const auto ready = [this] { return arriving_ < 16 * loops_.size(); };
        const auto accepted = [this, admin_port](Socket socket, const IpAddress& peer) {
            auto& loop = loops_[turn_++ % loops_.size()];
            ++arriving_;
            asio::dispatch(loop.context,
                           [this, &loop, socket = std::move(socket), peer, admin_port]() mutable {
                               loop.connections.add(std::move(socket), peer, admin_port);
                               --arriving_;
                           });
        };
        const auto make_room = [this] {
            for (auto& loop : loops_)
                asio::dispatch(loop.context, [&loop] { loop.connections.close_longest_waiting(); });
        };
        listeners_.emplace_back(
            loops_.front().context, endpoint.host, endpoint.port,
            Listener::Handlers{.ready = ready, .accepted = accepted, .out_of_descriptors = make_room});
    }

    static void on(Loop& loop, const std::function<void(Loop&)>& step) {
        std::packaged_task<void()> task{[&] { step(loop); }};
        const auto done = task.get_future();
        asio::post(loop.context, [task = std::move(task)]() mutable { task(); });
        done.wait();
    }

    void on_each_loop(const std::function<void(Loop&)>& step) {
        for (auto& loop : loops_) on(loop, step);
    }

    Options options_;
    std::size_t turn_ = 0;
    /// Connections on their way to a loop. They take spare descriptors until its limit applies.
    std::atomic<std::size_t> arriving_ = 0;
    std::deque<Loop> loops_;
    std::deque<Listener> listeners_;
};

Server::Server(const Options& options, const MakeApplication& make_application)
    : core_{std::make_unique<Core>(options, make_application)} {}

Server::~Server() = default;

void Server::drain() {
    core_->drain();
}

void Server::while_paused(const std::function<void()>& change) {
    core_->while_paused(change);
}

std::uint16_t Server::port() const {
    return core_->port();
}

}  // namespace seckill::http
