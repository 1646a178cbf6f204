#include "watchdog.hpp"

#include <algorithm>
#include <tuple>

#include <boost/asio/post.hpp>

namespace seckill::lock::detail {
namespace {

/// Keeps one script under a millisecond of Redis's time.
constexpr std::ptrdiff_t leases_per_script = 200;

}  // namespace

Watchdog::Watchdog(const boost::asio::any_io_executor& executor, const redis::Options& redis,
                   const ClientOptions& options)
    : lease_{options.watchdog_lease},
      replication_{options.replication},
      cluster_{redis.topology == redis::Topology::cluster},
      executor_{executor},
      redis_{executor, redis},
      timer_{executor},
      probe_timer_{executor} {}

void Watchdog::watch(const std::shared_ptr<WatchedLease>& watched, Time sent_at) {
    std::unique_lock guard{mutex_};
    if (closed_) {
        guard.unlock();
        watched->lost.request_stop();
        return;
    }
    watched->probed_at = sent_at;
    if (!std::exchange(probe_timer_is_set_, true)) boost::asio::post(executor_, [this] { probe_later(); });
    schedule(watched, watched->term == Term::renewed ? lease_.renew_at(sent_at) : never);
    if (timetable_.begin()->first < timer_set_for_) {
        timer_set_for_ = timetable_.begin()->first;
        boost::asio::post(executor_, [this] { set_timer(); });
    }
}

void Watchdog::forget(WatchedLease& watched) {
    const std::lock_guard guard{mutex_};
    unschedule(watched);
}

void Watchdog::close() {
    Timetable lost;
    {
        const std::lock_guard guard{mutex_};
        closed_ = true;
        lost.swap(timetable_);
        for (const auto& [when, watched] : lost) watched->entry.reset();
    }
    timer_.cancel();
    probe_timer_.cancel();
    redis_.close();
    for (const auto& [when, watched] : lost) watched->lost.request_stop();
}

void Watchdog::set_timer() {
    const std::lock_guard guard{mutex_};
    if (closed_) return;
    // The timer stays set when its lease is released, so that the next grants need not wake this thread.
    if (!timetable_.empty()) timer_set_for_ = std::min(timer_set_for_, timetable_.begin()->first);
    if (timer_set_for_ == never) return;
    timer_.expires_at(timer_set_for_);
    timer_.async_wait([this](boost::system::error_code cancelled) {
        if (!cancelled) handle_due_leases();
    });
}

void Watchdog::handle_due_leases() {
    Batch lost;
    Batch due;
    {
        const std::lock_guard guard{mutex_};
        timer_set_for_ = never;
        const Time now = Clock::now();
        while (!timetable_.empty() && timetable_.begin()->first <= now) {
            auto watched = timetable_.begin()->second;
            if (now >= watched->valid_until.load()) {
                unschedule(*watched);
                lost.push_back(std::move(watched));
            } else {
                schedule(watched, never);
                due.push_back(std::move(watched));
            }
        }
    }
    for (const auto& watched : lost) watched->lost.request_stop();
    renew_in_batches(due);
    set_timer();
}

void Watchdog::renew_in_batches(const Batch& due) {
    // A batch shares its script, its length and, on a cluster, its slot.
    std::map<std::tuple<const redis::Script*, Millis, std::uint16_t>, Batch> groups;
    const Time now = Clock::now();
    for (const auto& watched : due) {
        // A fixed lease gets only the time that it has left, as an older copy of Redis may give it less.
        const Millis length = watched->term == Term::renewed
                                  ? lease_.length
                                  : std::chrono::ceil<Millis>(watched->first_ends_at - now);
        const Renewal& renewal = watched->renewal;
        const std::uint16_t slot = cluster_ ? redis::slot_of(renewal.keys.front()) : 0;
        if (length > Millis{0}) groups[{renewal.script, length, slot}].push_back(watched);
    }
    for (const auto& [shared, group] : groups) {
        for (auto first = group.begin(); first != group.end();) {
            const auto last = std::ranges::next(first, leases_per_script, group.end());
            renew_batch({std::exchange(first, last), last}, std::get<Millis>(shared));
        }
    }
}

void Watchdog::renew_batch(Batch batch, Millis length) {
    std::vector<std::string_view> keys;
    std::vector<std::string_view> holders;
    for (const auto& watched : batch) {
        keys.insert(keys.end(), watched->renewal.keys.begin(), watched->renewal.keys.end());
        holders.emplace_back(watched->renewal.holder);
    }
    redis::Request request;
    request.call(*batch.front()->renewal.script, keys, length.count(), holders);

    const Time sent_at = Clock::now();
    redis_.send(std::move(request), [this, sent_at, batch = std::move(batch)](redis::Replies replies) {
        const redis::Origin origin = replies.front().origin();
        const auto* answers = std::get_if<redis::Reply::Array>(&replies.front().value());
        if (answers == nullptr || answers->size() != batch.size())
            return record_renewals(batch, sent_at, false);
        record_answers(batch, *answers, history_in(redis_.facts(origin)));
        // A replica that missed the renewal would, once promoted, free the lock before the holder is told.
        redis_.confirm(origin, replication_, [this, sent_at, batch](bool confirmed) {
            record_renewals(batch, sent_at, confirmed);
        });
    });
}

void Watchdog::record_answers(const Batch& batch, const redis::Reply::Array& answers,
                              const std::string& history) {
    for (std::size_t i = 0; i < batch.size(); ++i) {
        if (answers[i].integer() == 0) give_up(batch[i]);
        if (!history.empty()) batch[i]->history = history;
    }
    note_history(history);
}

void Watchdog::record_renewals(const Batch& batch, Time sent_at, bool confirmed) {
    bool sooner = false;
    {
        const std::lock_guard guard{mutex_};
        const Time now = Clock::now();
        for (const auto& watched : batch) {
            // One whose time is up stays in the timetable as it is, to be given up.
            if (!watched->entry || watched->term != Term::renewed || now >= watched->valid_until.load())
                continue;
            if (confirmed) watched->valid_until = lease_.valid_until(sent_at);
            schedule(watched, confirmed ? lease_.renew_at(sent_at) : lease_.retry_at(now));
        }
        sooner = !timetable_.empty() && timetable_.begin()->first < timer_set_for_;
    }
    if (sooner) set_timer();
}

void Watchdog::give_up(const std::shared_ptr<WatchedLease>& watched) {
    {
        const std::lock_guard guard{mutex_};
        if (!watched->entry) return;
        unschedule(*watched);
    }
    watched->lost.request_stop();
}

void Watchdog::schedule(const std::shared_ptr<WatchedLease>& watched, Time when) {
    unschedule(*watched);
    watched->entry = timetable_.emplace(std::min(when, watched->valid_until.load()), watched);
}

void Watchdog::unschedule(WatchedLease& watched) {
    if (const auto entry = std::exchange(watched.entry, std::nullopt)) timetable_.erase(*entry);
}

}  // namespace seckill::lock::detail
