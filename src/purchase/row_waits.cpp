#include "purchase/row_waits.hpp"

#include <algorithm>

#include "base/pause.hpp"
#include "base/threads.hpp"

namespace seckill::purchase {
namespace {

constexpr std::chrono::seconds longest_wait{3};

metrics::Histogram waited_microseconds{
    {"row_wait_duration_seconds", "How long buyers waited for a row, where Redis did not vouch."},
    latency_bounds,
    1e-6};

/// Asking must leave MySQL most of its time for storing. And if even the newest has waited long, something is
/// down.
Clock::duration rest_after(Clock::duration asking, Clock::duration newest_has_waited) {
    using std::chrono::microseconds;
    return std::clamp<Clock::duration>(std::max(2 * asking, newest_has_waited / 8), microseconds{500},
                                       microseconds{100'000});
}

}  // namespace

Awaited<bool> RowWaits::stored(const Backing& backing) {
    return Awaited<bool>{[&](Awaited<bool>& is_stored) {
        if (is_known_to_be_stored(backing)) return is_stored.deliver(true);
        if (waiters_.size() >= most_waiting_) return is_stored.deliver(false);
        waiters_.push_back({backing, Clock::now(), &is_stored});
        if (!std::exchange(is_watching_, true)) watch(tasks_, *this);
    }};
}

Tasks::Started RowWaits::watch(Tasks& /*owner*/, RowWaits& self) {
    for (Clock::duration asking{}; !self.waiters_.empty();) {
        co_await pause_for(self.loop_, rest_after(asking, Clock::now() - self.waiters_.back().since));
        std::vector<Backing> backings;
        backings.reserve(self.waiters_.size());
        for (const auto& waiter : self.waiters_) backings.push_back(waiter.backing);
        const auto look = [&backings](Stores& stores) {
            std::vector<Progress> found;
            try_and_log("rows_not_seen", [&] { found = look_for(stores.mysql, backings); });
            return found;
        };
        const auto began = Clock::now();
        std::vector<Progress> found;
        if (!self.closed_) found = (co_await self.workers_.run(self.loop_, look)).value_or(found);
        const auto now = Clock::now();
        asking = now - began;

        // Those who came meanwhile have no result yet.
        found.resize(self.waiters_.size(), Progress::on_its_way);
        std::vector<std::pair<Awaited<bool>*, bool>> answers;
        auto progress = found.begin();
        for (const auto& waiter : std::exchange(self.waiters_, {})) {
            const auto result = *progress++;
            if (result == Progress::on_its_way && now - waiter.since < longest_wait && !self.closed_) {
                self.waiters_.push_back(waiter);
                continue;
            }
            if (result == Progress::stored) self.remember(waiter.backing);
            waited_microseconds.observe(
                std::chrono::ceil<std::chrono::microseconds>(now - waiter.since).count());
            answers.emplace_back(waiter.is_stored, result == Progress::stored);
        }
        for (const auto& [waiter, is_stored] : answers) waiter->deliver(is_stored);
    }
    self.is_watching_ = false;
}

bool RowWaits::is_known_to_be_stored(const Backing& backing) const {
    if (backing.order) return false;
    const auto line = lines_.find(backing.sale);
    return line != lines_.end() && line->second.first == backing.generation &&
           line->second.second >= backing.line_change;
}

void RowWaits::remember(const Backing& stored) {
    constexpr std::size_t capacity = 100'000;
    if (stored.line_change == 0) return;
    if (lines_.size() >= capacity) lines_.clear();
    auto& line = lines_[stored.sale];
    line = std::max(line, std::pair{stored.generation, stored.line_change});
}

}  // namespace seckill::purchase
