#include "watchdog.hpp"

#include <algorithm>
#include <unordered_map>

#include <boost/asio/post.hpp>

namespace seckill::lock::detail {
namespace {

/// Keeps one script under a millisecond of Redis's time.
constexpr std::size_t leases_per_script = 200;

}  // namespace

Watchdog::Watchdog(const boost::asio::any_io_executor& executor, const redis::Options& redis,
                   const ClientOptions& options)
    : lease_{options.watchdog_lease},
      replication_{options.replication},
      cluster_{redis.topology == redis::Topology::cluster},
      executor_{executor},
      redis_{executor, redis},
      timer_{executor} {}

void Watchdog::watch(const std::shared_ptr<Tenure>& tenure, Time sent_at) {
    std::unique_lock guard{mutex_};
    if (closed_) {
        guard.unlock();
        tenure->lost_.request_stop();
        return;
    }
    schedule(tenure, tenure->renewal_ ? lease_.renew_at(sent_at) : never);
    if (agenda_.begin()->first < armed_for_) {
        armed_for_ = agenda_.begin()->first;
        boost::asio::post(executor_, [this] { arm(); });
    }
}

void Watchdog::forget(Tenure& tenure) {
    const std::lock_guard guard{mutex_};
    unschedule(tenure);
}

void Watchdog::close() {
    Agenda lost;
    {
        const std::lock_guard guard{mutex_};
        closed_ = true;
        lost.swap(agenda_);
        for (const auto& [when, tenure] : lost) tenure->entry_.reset();
    }
    timer_.cancel();
    redis_.close();
    for (const auto& [when, tenure] : lost) tenure->lost_.request_stop();
}

void Watchdog::arm() {
    const std::lock_guard guard{mutex_};
    if (closed_) return;
    // A time whose lease has gone is kept, so that the next grants need not wake this thread.
    if (!agenda_.empty()) armed_for_ = std::min(armed_for_, agenda_.begin()->first);
    if (armed_for_ == never) return;
    timer_.expires_at(armed_for_);
    timer_.async_wait([this](boost::system::error_code cancelled) {
        if (!cancelled) tick();
    });
}

void Watchdog::tick() {
    Batch lost;
    Batch due;
    {
        const std::lock_guard guard{mutex_};
        armed_for_ = never;
        const Time now = Clock::now();
        while (!agenda_.empty() && agenda_.begin()->first <= now) {
            auto tenure = agenda_.begin()->second;
            if (now >= tenure->valid_until()) {
                unschedule(*tenure);
                lost.push_back(std::move(tenure));
            } else {
                schedule(tenure, never);
                due.push_back(std::move(tenure));
            }
        }
    }
    for (const auto& tenure : lost) tenure->lost_.request_stop();
    renew_all(std::move(due));
    arm();
}

void Watchdog::renew_all(Batch due) {
    std::unordered_map<std::uint16_t, Batch> by_slot;
    for (auto& tenure : due) {
        Batch& batch = by_slot[cluster_ ? redis::slot_of(tenure->renewal_->key) : 0];
        batch.push_back(std::move(tenure));
        if (batch.size() == leases_per_script) renew_batch(std::exchange(batch, {}));
    }
    for (auto& [slot, batch] : by_slot) {
        if (!batch.empty()) renew_batch(std::move(batch));
    }
}

void Watchdog::renew_batch(Batch batch) {
    std::vector<const Renewal*> renewals;
    renewals.reserve(batch.size());
    for (const auto& tenure : batch) renewals.push_back(&*tenure->renewal_);
    auto request = renew(renewals, lease_.length);

    const Time sent_at = Clock::now();
    redis_.send(std::move(request), [this, sent_at, batch = std::move(batch)](redis::Replies replies) {
        const auto* answers = std::get_if<redis::Reply::Array>(&replies.front().value());
        if (answers == nullptr || answers->size() != batch.size()) return record(batch, sent_at, {}, false);
        // A replica that missed the renewal would, once promoted, free the lock before the holder is told.
        if (replication_.replicas == 0) return record(batch, sent_at, *answers, true);
        redis_.confirm(replies.front().origin(), replication_,
                       [this, sent_at, batch, answers = *answers](bool confirmed) {
                           record(batch, sent_at, answers, confirmed);
                       });
    });
}

void Watchdog::record(const Batch& batch, Time sent_at, const redis::Reply::Array& answers, bool confirmed) {
    Batch lost;
    bool sooner = false;
    {
        const std::lock_guard guard{mutex_};
        const Time now = Clock::now();
        for (std::size_t i = 0; i < batch.size(); ++i) {
            const auto& tenure = batch[i];
            if (!tenure->entry_) continue;
            const bool gone = !answers.empty() && answers[i].integer() == 0;
            if (gone || now >= tenure->valid_until()) {
                unschedule(*tenure);
                lost.push_back(tenure);
            } else if (confirmed) {
                tenure->valid_until_ = lease_.valid_until(sent_at);
                schedule(tenure, lease_.renew_at(sent_at));
            } else {
                schedule(tenure, lease_.retry_at(now));
            }
        }
        sooner = !agenda_.empty() && agenda_.begin()->first < armed_for_;
    }
    for (const auto& tenure : lost) tenure->lost_.request_stop();
    if (sooner) arm();
}

void Watchdog::schedule(const std::shared_ptr<Tenure>& tenure, Time when) {
    unschedule(*tenure);
    tenure->entry_ = agenda_.emplace(std::min(when, tenure->valid_until()), tenure);
}

void Watchdog::unschedule(Tenure& tenure) {
    if (const auto entry = std::exchange(tenure.entry_, std::nullopt)) agenda_.erase(*entry);
}

}  // namespace seckill::lock::detail
