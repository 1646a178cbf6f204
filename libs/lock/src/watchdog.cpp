#include "watchdog.hpp"

#include <algorithm>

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
      timer_{executor} {}

void Watchdog::watch(const std::shared_ptr<WatchedLease>& watched, Time sent_at) {
    std::unique_lock guard{mutex_};
    if (closed_) {
        guard.unlock();
        watched->lost.request_stop();
        return;
    }
    schedule(watched, watched->renewal ? lease_.renew_at(sent_at) : never);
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
    // A batch shares its script and, on a cluster, its slot.
    std::map<std::pair<const redis::Script*, std::uint16_t>, Batch> due_by_group;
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
                const Renewal& renewal = *watched->renewal;
                due_by_group[{renewal.script, cluster_ ? redis::slot_of(renewal.keys.front()) : 0}].push_back(
                    watched);
            }
        }
    }
    for (const auto& watched : lost) watched->lost.request_stop();
    for (const auto& [group, due] : due_by_group) {
        for (auto first = due.begin(); first != due.end();) {
            const auto last = std::ranges::next(first, leases_per_script, due.end());
            renew_batch({std::exchange(first, last), last});
        }
    }
    set_timer();
}

void Watchdog::renew_batch(Batch batch) {
    std::vector<std::string_view> keys;
    std::vector<std::string_view> holders;
    for (const auto& watched : batch) {
        keys.insert(keys.end(), watched->renewal->keys.begin(), watched->renewal->keys.end());
        holders.emplace_back(watched->renewal->holder);
    }
    redis::Request request;
    request.call(*batch.front()->renewal->script, keys, lease_.length.count(), holders);

    const Time sent_at = Clock::now();
    redis_.send(std::move(request), [this, sent_at, batch = std::move(batch)](redis::Replies replies) {
        const auto* answers = std::get_if<redis::Reply::Array>(&replies.front().value());
        if (answers == nullptr || answers->size() != batch.size())
            return record_renewals(batch, sent_at, {}, false);
        // A replica that missed the renewal would, once promoted, free the lock before the holder is told.
        if (replication_.replicas == 0) return record_renewals(batch, sent_at, *answers, true);
        redis_.confirm(replies.front().origin(), replication_,
                       [this, sent_at, batch, answers = *answers](bool confirmed) {
                           record_renewals(batch, sent_at, answers, confirmed);
                       });
    });
}

void Watchdog::record_renewals(const Batch& batch, Time sent_at, const redis::Reply::Array& answers,
                               bool confirmed) {
    Batch lost;
    bool sooner = false;
    {
        const std::lock_guard guard{mutex_};
        const Time now = Clock::now();
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const auto& watched = batch[i];
            if (!watched->entry) continue;
            const bool gone = !answers.empty() && answers[i].integer() == 0;
            if (gone || now >= watched->valid_until.load()) {
                unschedule(*watched);
                lost.push_back(watched);
            } else if (confirmed) {
                watched->valid_until = lease_.valid_until(sent_at);
                schedule(watched, lease_.renew_at(sent_at));
            } else {
                schedule(watched, lease_.retry_at(now));
            }
        }
        sooner = !timetable_.empty() && timetable_.begin()->first < timer_set_for_;
    }
    for (const auto& watched : lost) watched->lost.request_stop();
    if (sooner) set_timer();
}

void Watchdog::schedule(const std::shared_ptr<WatchedLease>& watched, Time when) {
    unschedule(*watched);
    watched->entry = timetable_.emplace(std::min(when, watched->valid_until.load()), watched);
}

void Watchdog::unschedule(WatchedLease& watched) {
    if (const auto entry = std::exchange(watched.entry, std::nullopt)) timetable_.erase(*entry);
}

}  // namespace seckill::lock::detail
