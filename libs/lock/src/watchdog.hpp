#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>
#include <vector>

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/steady_timer.hpp>

#include <seckill/lock/client.hpp>
#include <seckill/redis/client.hpp>

#include "timing.hpp"

namespace seckill::lock::detail {

/// What keeps one grant alive. The script renews many grants in a call: it gets the keys of all, then the
/// lease and each one's `holder`, and answers 1 or 0 for each.
struct Renewal {
    const redis::Script* script;
    std::vector<std::string> keys;
    std::string holder;
};

/// Renews the leases of one client in batches, and tells holders whose leases it can no longer prove.
/// It has a connection of its own, so that no crowd of acquisitions can delay it.
class Watchdog {
public:
    struct WatchedLease;
    /// When each lease must next be renewed or given up.
    using Timetable = std::multimap<Time, std::shared_ptr<WatchedLease>>;

    struct WatchedLease {
        std::stop_source lost;
        /// None for a fixed lease.
        std::optional<Renewal> renewal;
        std::atomic<Time> valid_until;
        /// Its one place in the timetable, while it is watched.
        std::optional<Timetable::iterator> entry;
    };

    Watchdog(const boost::asio::any_io_executor& executor, const redis::Options& redis,
             const ClientOptions& options);

    /// From any thread. They wake the client's thread only when its timer must be brought forward.
    void watch(const std::shared_ptr<WatchedLease>& watched, Time sent_at);
    void forget(WatchedLease& watched);

    /// On the client's thread. Every lease is lost, and so is any that is watched later.
    void close();

private:
    using Batch = std::vector<std::shared_ptr<WatchedLease>>;

    void handle_due_leases();
    void set_timer();
    void renew_batch(Batch batch);
    /// `answers` has one element for each lease, or none if the request failed.
    void record_renewals(const Batch& batch, Time sent_at, const redis::Reply::Array& answers,
                         bool confirmed);
    void schedule(const std::shared_ptr<WatchedLease>& watched, Time when);
    void unschedule(WatchedLease& watched);

    const Lease lease_;
    const redis::Replication replication_;
    const bool cluster_;
    const boost::asio::any_io_executor executor_;
    redis::Client redis_;
    boost::asio::steady_timer timer_;

    std::mutex mutex_;
    Timetable timetable_;
    Time timer_set_for_ = never;
    bool closed_ = false;
};

}  // namespace seckill::lock::detail
