#include "api/worker_call.hpp"

#include "api/envelope.hpp"
#include "base/log.hpp"
#include "base/threads.hpp"

namespace seckill::api {
namespace {

/// Has a worker make each further part of a long body.
http::Response::More stream(boost::asio::io_context& loop, Workers& workers,
                            std::function<std::string(Stores&)> source) {
    return [&loop, &workers, rest = std::make_shared<decltype(source)>(std::move(source))](auto done) {
        const bool accepted = workers.submit([&loop, rest, done](Stores& stores) mutable {
            std::optional<std::string> part;
            try_and_log("export_failed", [&] { part = (*rest)(stores); });
            // `done` is moved, so that the connection which it holds is let go on the loop.
            post(loop, [done = std::move(done), part = std::move(part)] { done(part); });
        });
        if (!accepted) done(std::nullopt);
    };
}

Task<bool> pause_for(boost::asio::io_context& loop, std::chrono::milliseconds duration) {
    Awaited<bool> over;
    boost::asio::steady_timer timer{loop, duration};
    timer.async_wait([&over](boost::system::error_code abandoned) {
        if (!abandoned) over.deliver(true);
    });
    co_return co_await over;
}

}  // namespace

Task<http::Response> run_on_worker(const Route& route, const Call& call) {
    const auto& context = call.context;
    const bool for_shop = route.access >= Access::read;
    auto& workers = for_shop ? context.shop_workers.of(route.lane) : context.shared.workers;
    const auto busy = [&](std::string_view cause, Outcome outcome = Outcome::busy) {
        return for_shop ? try_again_for_shop(outcome, cause)
                        : reply_to_buyer({outcome}, context.site.language);
    };
    const auto began = Clock::now();
    const auto work = [&](Stores& stores) -> Reply {
        // Its client has given up, and a queue of such requests would never catch up.
        if (Clock::now() - began > std::chrono::seconds{for_shop ? 30 : 5})
            return busy("the request waited too long for MySQL");
        stores.may_have_changed = false;
        // A repair goes on without its client, so as not to leave the sale closed.
        stores.unwanted = [&] {
            return context.stopping || (route.method == "GET" && *call.request.abandoned);
        };
        try {
            return std::get<Route::OnWorker>(route.handler)(call, stores);
        } catch (const Invalid& invalid) {
            return reply_to_invalid(invalid);
        } catch (const std::exception& error) {
            log::warn("request_failed", {{"path", call.request.path()}, {"cause", error.what()}});
            return busy(error.what(), stores.may_have_changed && route.method != "GET" ? Outcome::unconfirmed
                                                                                       : Outcome::busy);
        }
    };

    for (std::chrono::milliseconds pause{10};; pause = std::min(2 * pause, std::chrono::milliseconds{100})) {
        auto reply = co_await workers.run(context.loop, work);
        if (!reply) co_return busy("too many requests are waiting for MySQL");
        if (reply->has_value()) {
            auto& [response, rest] = **reply;
            if (rest) response.more = stream(context.loop, workers, std::move(rest));
            co_return std::move(response);
        }
        const auto& denied = reply->error();
        if (denied.why != Denial::order_queued || Clock::now() - began >= std::chrono::seconds{2})
            co_return for_shop ? reply_to_shop(denied) : reply_to_buyer(denied, context.site.language);
        co_await pause_for(context.loop, pause);
    }
}

}  // namespace seckill::api
