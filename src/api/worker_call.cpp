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
            std::optional<http::SharedText> part;
            try_and_log("export_failed", [&] { part = http::SharedText::of((*rest)(stores)); });
            // `done` is moved, so that the connection which it holds is let go on the loop.
            post(loop, [done = std::move(done), part = std::move(part)] { done(part); });
        });
        if (!accepted) done(std::nullopt);
    };
}

/// A subject must stay out of the log, which no erasure reaches.
std::string_view path_for_log(const Call& call) {
    return call.parameter_name == "subject" ? call.pattern : call.request.path();
}

}  // namespace

Task<bool> Retries::pause() {
    if (Clock::now() >= until_) co_return false;
    Awaited<bool> over;
    boost::asio::steady_timer timer{loop_, next_};
    next_ = std::min(2 * next_, std::chrono::milliseconds{100});
    timer.async_wait([&over](boost::system::error_code abandoned) {
        if (!abandoned) over.deliver(true);
    });
    co_return co_await over;
}

Workers& workers_for(const Call& call, Lane lane_of_shop) {
    return call.by_shop() ? call.context.lanes.of(lane_of_shop) : call.context.process.workers;
}

http::Response try_again(const Call& call, Outcome outcome, std::string_view cause) {
    return call.by_shop() ? try_again_for_shop(outcome, cause)
                          : reply_to_buyer({outcome}, call.context.site.language);
}

http::Response refuse(const Call& call, const Denied& denied) {
    return call.by_shop() ? reply_to_shop(denied) : reply_to_buyer(denied, call.context.site.language);
}

Task<http::Response> run_on_worker(const Call& call, Workers& workers, std::function<Reply(Stores&)> work,
                                   Retries retries) {
    const auto& context = call.context;
    const bool only_reads = call.request.method == "GET" || call.request.method == "HEAD";
    const auto began = Clock::now();
    const auto guarded = [&](Stores& stores) -> Reply {
        // Its client has given up, and a queue of such requests would never catch up.
        if (Clock::now() - began > std::chrono::seconds{call.by_shop() ? 30 : 5})
            return try_again(call, Outcome::busy, "the request waited too long for MySQL");
        stores.may_have_changed = false;
        // A repair goes on without its client, so as not to leave the sale closed.
        stores.unwanted = [&] { return context.stopping || (only_reads && *call.request.abandoned); };
        try {
            return work(stores);
        } catch (const Invalid& invalid) {
            return reply_to_invalid(invalid);
        } catch (const std::exception& error) {
            log::warn("request_failed", {{"path", path_for_log(call)}, {"cause", error.what()}},
                      call.request.ids);
            return try_again(call,
                             stores.may_have_changed && !only_reads ? Outcome::unconfirmed : Outcome::busy,
                             error.what());
        }
    };

    while (true) {
        auto reply = co_await workers.run(context.loop, guarded);
        if (!reply) co_return try_again(call, Outcome::busy, "too many requests are waiting for MySQL");
        if (reply->has_value()) {
            auto& [response, rest] = **reply;
            if (rest) response.more = stream(context.loop, workers, std::move(rest));
            co_return std::move(response);
        }
        if (reply->error().why != Denial::order_queued || !co_await retries.pause())
            co_return refuse(call, reply->error());
    }
}

}  // namespace seckill::api
