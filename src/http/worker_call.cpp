#include "http/worker_call.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "http/json/envelope.hpp"
#include "metrics/log.hpp"
#include "operations/threads.hpp"

namespace seckill::http {
namespace {

namespace asio = boost::asio;

/// Runs `work` on a worker and gives its result to `done` on the loop. `done` is moved there, so that what it
/// holds is destroyed there too. False if the workers are full.
template <typename Work, typename Done>
bool hand_to_worker(asio::io_context& loop, operations::Workers& workers, Work work, Done done) {
    return workers.submit(
        [&loop, work = std::move(work), done = std::move(done)](operations::Stores& stores) mutable {
            auto result = work(stores);
            asio::post(loop, [done = std::move(done), result = std::move(result)]() mutable {
                done(std::move(result));
            });
        });
}

class WorkerCall : public std::enable_shared_from_this<WorkerCall> {
public:
    WorkerCall(asio::io_context& loop, const Route& route, const Call& call, Responder respond)
        : loop_{loop},
          handler_{std::get<Route::OnWorker>(route.handler)},
          for_shop_{route.access >= Access::read},
          workers_{for_shop_ ? call.context.shop_workers : call.context.shared.workers},
          call_{call},
          respond_{std::move(respond)},
          timer_{loop} {}

    void start() {
        const bool accepted = hand_to_worker(
            loop_, workers_, [this](operations::Stores& stores) { return run(stores); },
            [self = shared_from_this()](Reply reply) { self->finish(std::move(reply)); });
        if (!accepted) respond_(busy("too many requests are waiting for MySQL"));
    }

private:
    using Clock = std::chrono::steady_clock;

    /// On the worker.
    Reply run(operations::Stores& stores) const {
        // Its client has given up, and a queue of such requests would never catch up.
        if (Clock::now() - began_ > std::chrono::seconds{for_shop_ ? 30 : 5})
            return busy("the request waited too long for MySQL");
        try {
            return handler_(call_, stores);
        } catch (const domain::Invalid& invalid) {
            return reply_to_invalid(invalid);
        } catch (const std::exception& error) {
            log::warn("request_failed", {{"path", call_.request.path()}, {"cause", error.what()}});
            return busy(error.what());
        }
    }

    void finish(Reply reply) {
        if (reply) {
            if (reply->rest) reply->response.more = stream(std::move(reply->rest));
            respond_(std::move(reply->response));
        } else if (reply.error().why == domain::Denial::order_queued &&
                   Clock::now() - began_ < std::chrono::seconds{2}) {
            timer_.expires_after(pause_);
            pause_ = std::min(2 * pause_, std::chrono::milliseconds{100});
            timer_.async_wait([self = shared_from_this()](auto) { self->start(); });
        } else {
            respond_(for_shop_ ? reply_to_shop(reply.error())
                               : reply_to_buyer(reply.error(), call_.context.site.language));
        }
    }

    [[nodiscard]] Response::More stream(std::function<std::string(operations::Stores&)> source) const {
        auto next_part =
            [rest = std::make_shared<decltype(source)>(std::move(source))](operations::Stores& stores) {
                std::optional<std::string> part;
                operations::attempt("export_failed", [&] { part = (*rest)(stores); });
                return part;
            };
        return [&loop = loop_, &workers = workers_, next_part](const auto& done) {
            if (!hand_to_worker(loop, workers, next_part, done)) done(std::nullopt);
        };
    }

    [[nodiscard]] Response busy(std::string_view cause) const {
        return for_shop_ ? busy_for_shop(cause)
                         : reply_to_buyer({domain::Outcome::busy}, call_.context.site.language);
    }

    asio::io_context& loop_;
    Route::OnWorker handler_;
    bool for_shop_;
    operations::Workers& workers_;
    Call call_;
    Responder respond_;
    Clock::time_point began_ = Clock::now();
    asio::steady_timer timer_;
    std::chrono::milliseconds pause_{10};
};

}  // namespace

void run_on_worker(asio::io_context& loop, const Route& route, const Call& call, const Responder& respond) {
    std::make_shared<WorkerCall>(loop, route, call, respond)->start();
}

}  // namespace seckill::http
