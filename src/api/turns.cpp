#include "api/turns.hpp"

#include "base/metrics.hpp"
#include "base/pause.hpp"

namespace seckill::api {
namespace {

metrics::Gauge waiting_questions = metrics::backlog("turns");

}  // namespace

Awaited<std::monostate> Turns::take(Kind kind, Cost cost) {
    return Awaited<std::monostate>{[&](Awaited<std::monostate>& turn) {
        if (waiting_ == 0 && spent_ < pace_.slice) {
            spent_ += cost;
            return turn.deliver({});
        }
        queues_[kind].push_back({cost, &turn});
        ++waiting_;
        ++waiting_questions;
        if (!std::exchange(is_serving_, true)) serve(tasks_, *this);
    }};
}

bool Turns::is_full_for(Kind kind) const {
    // A flood of one kind must not get the others refused.
    constexpr std::size_t short_queue = 32;
    if (waiting_ < most_waiting_) return false;
    const auto queue = queues_.find(kind);
    return queue != queues_.end() && queue->second.size() >= short_queue;
}

Tasks::Started Turns::serve(Tasks& /*owner*/, Turns& self) {
    while (self.waiting_ > 0) {
        // Even without a pause, the loop reads its connections first.
        co_await pause_for(self.loop_, self.slice_began_ + self.pace_.stretch * self.spent_ - Clock::now());
        for (self.begin_slice(); self.waiting_ > 0 && self.spent_ < self.pace_.slice;) {
            const auto [cost, turn] = self.take_next();
            self.spent_ += cost;
            turn->deliver({});
        }
    }
    self.is_serving_ = false;
}

void Turns::begin_slice() {
    constexpr std::chrono::milliseconds period{25};
    slice_began_ = Clock::now();
    if (slice_began_ >= period_ends_) {
        const auto lately = std::exchange(most_changes_, changes_);
        most_changes_before_ = slice_began_ < period_ends_ + period ? lately : 0;
        period_ends_ = slice_began_ + period;
    }
    pace_ = pace_beside(std::max(most_changes_, most_changes_before_));
    spent_ = {};
}

Turns::Waiter Turns::take_next() {
    auto next = queues_.upper_bound(last_kind_);
    if (next == queues_.end()) next = queues_.begin();
    auto& [kind, queue] = *next;
    last_kind_ = kind;
    const auto waiter = queue.front();
    queue.pop_front();
    if (queue.empty()) queues_.erase(next);
    --waiting_;
    --waiting_questions;
    return waiter;
}

}  // namespace seckill::api
