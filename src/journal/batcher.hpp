#pragma once

#include <deque>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/metrics.hpp"
#include "base/threads.hpp"
#include "journal/workers.hpp"

namespace seckill {

/// The most that one `Batcher` has at its workers.
inline constexpr int batches_away = 2;

struct BatchLimits {
    std::size_t size = 0;
    std::size_t waiting = 0;
    /// No request waits longer than this for its batch to begin.
    std::chrono::milliseconds patience{};
};

/// Takes one event loop's like requests to a worker: whatever piled up while the last batch was away.
/// Under load a second batch follows before the first is back, so that one can be in MySQL while the other is
/// in Redis.
template <typename Request, typename Result>
class Batcher {
public:
    /// One for each request, and nothing for one that cannot be answered now.
    using Results = std::vector<std::optional<Result>>;
    using Work = Results (*)(Stores&, std::span<const Request>);

    Batcher(boost::asio::io_context& loop, Workers& workers, Work work, BatchLimits limits,
            metrics::Histogram& sizes)
        : loop_{loop}, workers_{workers}, work_{work}, limits_{limits}, sizes_{sizes} {}

    /// Nothing if too many wait, they wait too long, or the work throws.
    Task<std::optional<Result>> submit(Request request) {
        const auto now = Clock::now();
        if (waiting_.size() >= limits_.waiting || (!waiting_.empty() && waiting_.front()->give_up < now))
            co_return std::nullopt;
        Waiter waiter{.request = std::move(request), .give_up = now + limits_.patience};
        waiting_.push_back(&waiter);
        // Posting lets the other requests of this turn of the loop join the batch.
        if (may_send() && !std::exchange(posted_, true)) {
            post(loop_, [this] {
                posted_ = false;
                send_batch();
            });
        }
        co_return co_await waiter.result;
    }

private:
    struct Waiter {
        Request request;
        Clock::time_point give_up;
        Awaited<std::optional<Result>> result;
    };

    [[nodiscard]] bool may_send() const {
        constexpr std::size_t worth_a_second_batch = 64;
        return away_ == 0 || (away_ < batches_away && waiting_.size() >= worth_a_second_batch);
    }

    void send_batch() {
        if (!may_send()) return;
        std::vector<Waiter*> batch;
        std::vector<Request> requests;
        for (const auto now = Clock::now(); !waiting_.empty() && batch.size() < limits_.size;) {
            auto* const waiter = waiting_.front();
            waiting_.pop_front();
            if (waiter->give_up < now) {
                waiter->result.deliver(std::nullopt);
                continue;
            }
            batch.push_back(waiter);
            requests.push_back(std::move(waiter->request));
        }
        if (batch.empty()) return;
        ++away_;
        sizes_.observe(std::ssize(batch));
        const bool accepted = workers_.submit([this, batch, requests = std::move(requests)](Stores& stores) {
            Results results;
            try_and_log("request_failed", [&] { results = work_(stores, requests); });
            finish_on_loop(batch, std::move(results));
        });
        if (!accepted) finish_on_loop(batch, {});
    }

    void finish_on_loop(const std::vector<Waiter*>& batch, Results results) {
        results.resize(batch.size());
        post(loop_, [this, batch, results = std::move(results)]() mutable {
            --away_;
            send_batch();  // Replies take long, so the worker gets its next batch first.
            for (std::size_t at = 0; at < batch.size(); ++at)
                batch[at]->result.deliver(std::move(results[at]));
        });
    }

    boost::asio::io_context& loop_;
    Workers& workers_;
    Work work_;
    BatchLimits limits_;
    metrics::Histogram& sizes_;
    std::deque<Waiter*> waiting_;
    int away_ = 0;
    bool posted_ = false;
};

}  // namespace seckill
