#include "api/order_batches.hpp"

#include <boost/json/monotonic_resource.hpp>

#include "api/envelope.hpp"
#include "api/views.hpp"
#include "api/worker_call.hpp"
#include "base/threads.hpp"

namespace seckill::api {
namespace {

metrics::Histogram poll_batch = metrics::batch_size("poll");
metrics::Histogram change_batch = metrics::batch_size("change");

/// Few batches are away at a time, so however many poll, purchases keep their share of the loop.
constexpr BatchLimits poll_limits{.size = 256,
                                  .waiting = 4096,
                                  .patience = std::chrono::seconds{1},
                                  .at_once = batches_at_once,
                                  .worth_another = 64};
constexpr BatchLimits change_limits{.size = 512,
                                    .waiting = 20'000,
                                    .patience = std::chrono::seconds{10},
                                    .at_once = batches_at_once,
                                    .worth_another = 64};

template <typename Request, typename Results>
Task<Results> work_on_worker(boost::asio::io_context* loop, Workers* workers,
                             Results (*work)(Stores&, std::span<const Request>), metrics::Histogram* sizes,
                             std::span<const Request> requests) {
    sizes->observe(std::ssize(requests));
    const auto job = [work, requests](Stores& stores) {
        Results results;
        try_and_log("request_failed", [&] { results = work(stores, requests); });
        return results;
    };
    auto results = (co_await workers->run(*loop, job)).value_or(Results{});
    results.resize(requests.size());
    co_return std::move(results);
}

/// A batcher whose batches go to blocking code on one of `workers`.
template <typename Request, typename Results>
auto batcher_for(boost::asio::io_context& loop, Workers& workers,
                 Results (*work)(Stores&, std::span<const Request>), const BatchLimits& limits,
                 metrics::Histogram& sizes) {
    return Batcher<Request, typename Results::value_type>{
        loop, limits, std::nullopt,
        std::bind_front(work_on_worker<Request, Results>, &loop, &workers, work, &sizes)};
}

Reply changed_reply(const Call& call, const Answer<orders::Changed>& changed) {
    if (!changed) return tl::unexpected{changed.error()};
    boost::json::monotonic_resource memory;  // Otherwise each field's name is an allocation.
    auto response = success(to_json(changed->order, call.zone(), &memory));
    if (changed->repeated && call.by_shop()) add_to_envelope(response, "repeated", true);
    return response;
}

}  // namespace

OrderBatches::OrderBatches(boost::asio::io_context& loop, Lanes& lanes)
    : by_id{batcher_for(loop, lanes.of(Lane::polls), orders::poll_by_id, poll_limits, poll_batch)},
      by_sale{batcher_for(loop, lanes.of(Lane::polls), orders::poll_by_sale, poll_limits, poll_batch)},
      lists{batcher_for(loop, lanes.of(Lane::polls), orders::poll_lists, poll_limits, poll_batch)},
      keeping_units{
          batcher_for(loop, lanes.of(Lane::groups), orders::change_orders, change_limits, change_batch)},
      freeing_units{
          batcher_for(loop, lanes.of(Lane::groups), orders::change_orders, change_limits, change_batch)} {}

http::Response shed_poll(const Call& call) {
    purchase::polls_shed.add();
    return reply_to_buyer({Outcome::busy}, call.context.site.language);
}

Task<http::Response> change_order(const Call& call, orders::ChangeRequest request) {
    auto& groups =
        request.frees_units() ? call.context.batches->freeing_units : call.context.batches->keeping_units;
    Retries retries{call.context.loop};
    while (!request.key) {
        const auto answer = co_await groups.submit(request);
        if (!answer) co_return try_again(call, Outcome::busy, "too many requests are waiting for MySQL");
        if (const auto* const failure = std::get_if<orders::GroupFailure>(&*answer))
            co_return try_again(call, failure->outcome, failure->cause);
        if (const auto* const changed = std::get_if<Answer<orders::Changed>>(&*answer)) {
            auto reply = changed_reply(call, *changed);
            co_return reply ? std::move(reply->response) : refuse(call, reply.error());
        }
        if (std::get<orders::Deferral>(*answer) == orders::Deferral::alone || !co_await retries.pause())
            break;
    }
    const auto alone = [&](Stores& stores) {
        return changed_reply(call, orders::change_order(stores, request));
    };
    co_return co_await run_on_worker(call, workers_for(call, Lane::usual), alone, retries);
}

}  // namespace seckill::api
