#pragma once

#include <algorithm>
#include <cassert>
#include <chrono>
#include <cstddef>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include "base/task.hpp"
#include "base/time.hpp"

namespace seckill {

/// A batcher that sets no limit on its size or on those waiting relies on its callers being limited.
struct BatchLimits {
    /// The most requests in one batch.
    std::size_t size = std::numeric_limits<std::size_t>::max();
    /// The most requests that wait for their batch to begin.
    std::size_t waiting = std::numeric_limits<std::size_t>::max();
    /// No request waits longer than this for its batch to begin.
    std::optional<std::chrono::milliseconds> patience;
    /// The most batches that are being worked on at one time.
    int at_once = 1;
    /// While a batch is being worked on, another begins only if so many requests wait.
    std::size_t worth_another = 1;
    /// Whether, under load, the loop's other ready work goes before the answers to a batch. That work may be
    /// what fills the next batch.
    bool yields_before_answering = false;
};

/// Gathers the like requests of one event loop into batches. A batch is whatever piled up while the last one
/// was being worked on. So one round trip serves a whole crowd, and a lone request waits for no timer.
template <typename Request, typename Result>
class Batcher {
public:
    using Results = std::vector<Result>;
    /// Gives one result for each request, in the same order. It must not throw.
    using Work = std::function<Task<Results>(std::span<const Request>)>;
    /// Is asked about each request, in order, just before `Work` gets the batch. A request that it declines
    /// becomes the first of the next batch, and there it must be accepted.
    using Accept = std::function<bool(const Request&)>;

    /// A request gets the result `busy`, and no work is done for it, if too many wait or it waits too long.
    Batcher(boost::asio::io_context& loop, BatchLimits limits, Result busy, Work work, Accept accept = {})
        : loop_{loop},
          limits_{limits},
          busy_{std::move(busy)},
          work_{std::move(work)},
          accept_{std::move(accept)} {}

    /// The work for a request always begins after it was submitted, so its result is never older than it.
    Awaited<Result> submit(Request request) {
        return Awaited<Result>{[&](Awaited<Result>& result) {
            const auto now = time_if_it_matters();
            if (waiting_.size() >= limits_.waiting ||
                (!waiting_.empty() && is_overdue(waiting_.front(), now))) {
                result.deliver(busy_);
                return;
            }
            waiting_.push_back({std::move(request), now, &result});
            begin_soon();
        }};
    }

    /// Has the work done once more, if need be for an empty batch.
    void wake() {
        woken_ = true;
        begin_soon();
    }

    /// While its loop runs, only an idle batcher may be destroyed.
    [[nodiscard]] bool idle() const { return waiting_.empty() && !posted_ && unanswered_batches_ == 0; }

private:
    struct Waiter {
        Request request;
        Clock::time_point since;
        Awaited<Result>* result;
    };

    struct Batch {
        std::vector<Request> requests;
        std::vector<Awaited<Result>*> results;
    };

    [[nodiscard]] Clock::time_point time_if_it_matters() const {
        return limits_.patience ? Clock::now() : Clock::time_point{};
    }

    [[nodiscard]] bool is_overdue(const Waiter& waiter, Clock::time_point now) const {
        return limits_.patience && waiter.since + *limits_.patience < now;
    }

    [[nodiscard]] bool may_begin() const {
        if (at_work_ == 0) return woken_ || !waiting_.empty();
        return at_work_ < limits_.at_once && waiting_.size() >= limits_.worth_another;
    }

    /// Posting lets the other requests of this turn of the loop join the batch.
    void begin_soon() {
        if (!may_begin() || std::exchange(posted_, true)) return;
        boost::asio::post(loop_, [this] {
            posted_ = false;
            begin_batches();
        });
    }

    void begin_batches() {
        while (may_begin()) {
            auto batch = take_batch();
            if (std::exchange(woken_, false) || !batch.requests.empty())
                work_on(tasks_, *this, std::move(batch));
        }
    }

    Batch take_batch() {
        Batch batch;
        batch.requests.reserve(std::min(waiting_.size(), limits_.size));
        batch.results.reserve(batch.requests.capacity());
        const auto now = time_if_it_matters();
        while (!waiting_.empty() && batch.requests.size() < limits_.size) {
            auto& first = waiting_.front();
            auto* const result = first.result;
            if (is_overdue(first, now)) {
                waiting_.pop_front();
                result->deliver(busy_);
                continue;
            }
            if (accept_ && !accept_(first.request)) {
                assert(!batch.requests.empty() && "a request that fits no batch would wait for ever");
                break;
            }
            batch.requests.push_back(std::move(first.request));
            batch.results.push_back(result);
            waiting_.pop_front();
        }
        return batch;
    }

    static Tasks::Started work_on(Tasks& /*owner*/, Batcher& self, Batch batch) {
        ++self.at_work_;
        ++self.unanswered_batches_;
        auto results = co_await self.work_(batch.requests);
        assert(results.size() == batch.requests.size());
        --self.at_work_;
        // Writing the replies takes long, so the next batch is put on its way first.
        self.begin_batches();
        if (self.limits_.yields_before_answering && self.at_work_ > 0) {
            Awaited<bool> turn;
            boost::asio::post(self.loop_, [&turn] { turn.deliver(true); });
            co_await turn;
        }
        for (std::size_t at = 0; at < results.size(); ++at)
            batch.results[at]->deliver(std::move(results[at]));
        --self.unanswered_batches_;
    }

    boost::asio::io_context& loop_;
    BatchLimits limits_;
    Result busy_;
    Work work_;
    Accept accept_;
    std::deque<Waiter> waiting_;
    int at_work_ = 0;
    int unanswered_batches_ = 0;
    bool posted_ = false;
    bool woken_ = false;
    Tasks tasks_;
};

}  // namespace seckill
