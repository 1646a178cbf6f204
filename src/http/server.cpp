#include "http/server.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <deque>
#include <future>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/post.hpp>

#include "http/dispatcher.hpp"
#include "http/server/connection.hpp"
#include "http/server/listener.hpp"
#include "metrics/metrics.hpp"
#include "operations/threads.hpp"

namespace seckill::http {
namespace {

namespace asio = boost::asio;

/// Leaves descriptors for the connections to Redis, RabbitMQ and MySQL, so that a crowd cannot cut them off.
std::size_t connections_per_loop(const Server::Options& options) {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    const auto spare = std::min<rlim_t>(files.rlim_cur * 3 / 4, 160 + 32 * options.threads);
    return std::max<std::size_t>(
        1, std::min<rlim_t>(options.max_connections, files.rlim_cur - spare) / options.threads);
}

}  // namespace

class Server::Core {
public:
    explicit Core(Options options) : options_{std::move(options)} {
        const int workers = options_.gateway ? 4 : 0;
        shared_.emplace(options_.rates, workers, options_.stores);
        shop_workers_.emplace("shop", 2 * workers, options_.stores);
        while (loops_.size() < options_.threads) loops_.emplace_back(*this);
        listen(options_.listen, /*admin_port=*/false);
        if (options_.admin_listen) listen(*options_.admin_listen, /*admin_port=*/true);
        for (auto& loop : loops_)
            loop.thread = operations::start_thread("http", [&loop](const auto&) { loop.context.run(); });
    }

    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;

    ~Core() {
        stopping_ = true;
        on_each_loop([](Loop& loop) { loop.connections.end_keep_alive(); });
        operations::rest({}, options_.drain);
        on(loops_.front(), [this](Loop&) {
            for (auto& listener : listeners_) listener.close();
        });
        on_each_loop([](Loop& loop) {
            loop.connections.end_idle();
            if (loop.gateway) loop.gateway->hurry();
        });
        for (int round = 0; round < 1500 && metrics::all().http_connections > 0; ++round)
            operations::rest({}, std::chrono::milliseconds{10});

        shared_->workers.stop();
        shop_workers_->stop();
        on_each_loop([](Loop& loop) {
            loop.connections.close_all();
            if (loop.gateway) loop.gateway->close();
            loop.work.reset();
        });
        for (auto& loop : loops_) loop.thread.join();
    }

    [[nodiscard]] std::uint16_t port() const { return listeners_.front().port(); }

private:
    struct Loop {
        explicit Loop(Core& core)
            : gateway{core.options_.gateway
                          ? std::make_unique<gateway::Gateway>(context, *core.options_.gateway, *core.shared_)
                          : nullptr},
              dispatcher{context,
                         {.site = core.options_.site,
                          .gateway = gateway.get(),
                          .shared = *core.shared_,
                          .shop_workers = *core.shop_workers_,
                          .stopping = core.stopping_}},
              connections{context, connections_per_loop(core.options_),
                          [this](const Request& request, const Responder& respond) {
                              dispatcher.handle(request, respond);
                          }} {}

        asio::io_context context{1};
        asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
        std::unique_ptr<gateway::Gateway> gateway;
        Dispatcher dispatcher;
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
    std::atomic<bool> stopping_{false};
    std::size_t turn_ = 0;
    /// Connections on their way to a loop. They take spare descriptors until its limit applies.
    std::atomic<std::size_t> arriving_ = 0;
    std::deque<Loop> loops_;
    // After the loops, because jobs that never ran still hold connections.
    std::optional<gateway::Shared> shared_;
    std::optional<operations::Workers> shop_workers_;
    std::deque<Listener> listeners_;
};

Server::Server(Options options) : core_{std::make_unique<Core>(std::move(options))} {}

Server::~Server() = default;

std::uint16_t Server::port() const {
    return core_->port();
}

}  // namespace seckill::http
