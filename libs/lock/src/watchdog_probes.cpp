// The part of the watchdog that notices when a server has another history.
#include <boost/asio/post.hpp>

#include "watchdog.hpp"

namespace seckill::lock::detail {
namespace {

/// A connection learns its server's history anew only this often.
constexpr Millis probe_period{500};
/// More than a cluster has masters. Forgetting them costs only a probe.
constexpr std::size_t most_known_histories = 2000;

}  // namespace

void Watchdog::note_history(const std::string& history) {
    const std::lock_guard guard{mutex_};
    if (closed_ || history.empty() || known_histories_.contains(history)) return;
    if (known_histories_.size() == most_known_histories) known_histories_.clear();
    known_histories_.insert(history);
    if (timetable_.empty()) return;
    boost::asio::post(executor_, [this, now = Clock::now()] { probe_servers(now); });
}

void Watchdog::probe_later() {
    const std::lock_guard guard{mutex_};
    if (closed_) return;
    probe_timer_.expires_after(probe_period);
    probe_timer_.async_wait([this](boost::system::error_code cancelled) {
        if (cancelled) return;
        // Sparing the newest grants means that a client whose holds are all brief sends no probes.
        probe_servers(Clock::now() - probe_period / 2);
        std::unique_lock deciding{mutex_};
        probe_timer_is_set_ = !timetable_.empty();
        if (!probe_timer_is_set_) return;
        deciding.unlock();
        probe_later();
    });
}

void Watchdog::probe_servers(Time before) {
    std::map<std::string, std::shared_ptr<WatchedLease>> by_history;
    {
        const std::lock_guard guard{mutex_};
        for (const auto& [when, watched] : timetable_) {
            if (watched->history.empty() || watched->probed_at >= before) continue;
            // They take turns, because a cluster may have moved some of their slots to another master.
            auto& chosen = by_history[watched->history];
            if (!chosen || watched->probed_at < chosen->probed_at) chosen = watched;
        }
    }
    for (const auto& [history, watched] : by_history) {
        probe(watched, [this, history] { check_leases_of(history); });
    }
}

void Watchdog::probe(const std::shared_ptr<WatchedLease>& watched, std::function<void()> if_changed) {
    watched->probed_at = Clock::now();
    redis::Request request;
    request.add("EXISTS", watched->renewal.keys.front());
    redis_.send(std::move(request), [this, expected = watched->history,
                                     if_changed = std::move(if_changed)](redis::Replies replies) {
        const std::string history = history_in(redis_.facts(replies.front().origin()));
        if (!history.empty() && history != expected) if_changed();
    });
}

void Watchdog::check_leases_of(const std::string& old_history) {
    Batch leases;
    Batch endless;
    {
        const std::lock_guard guard{mutex_};
        for (const auto& [when, watched] : timetable_) {
            if (watched->history != old_history) continue;
            (watched->term == Term::endless ? endless : leases).push_back(watched);
        }
    }
    // A lease whose check fails keeps its old history, so the next probe has it checked again.
    renew_in_batches(leases);
    // Each of these is probed by its own key, because on a cluster perhaps only one slot has moved.
    for (const auto& watched : endless) {
        probe(watched, [this, watched] { give_up(watched); });
    }
}

}  // namespace seckill::lock::detail
