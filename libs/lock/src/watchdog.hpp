#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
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

enum class Term : std::uint8_t {
    renewed,
    fixed,
    /// A semaphore's permits. Redis does not know whose they are, so another history ends their hold.
    endless,
};

/// Empty, which is no news, if the connection is gone or its server does not tell.
inline std::string history_in(const redis::ServerFacts* facts) {
    return facts != nullptr ? facts->history : std::string{};
}

/// Renews the leases of one client in batches, and tells holders whose leases it can no longer prove.
/// When a server turns out to have another history, it checks that server's leases at once. It does not just
/// give them up, because a failover may have lost nothing, and a first replica changes the history too.
/// It has a connection of its own, so that no crowd of acquisitions can delay it.
class Watchdog {
public:
    struct WatchedLease;
    /// When each lease must next be renewed or given up.
    using Timetable = std::multimap<Time, std::shared_ptr<WatchedLease>>;

    struct WatchedLease {
        std::stop_source lost;
        Term term = Term::endless;
        Renewal renewal{};
        /// When the lease that was granted runs out, unless it is renewed.
        Time first_ends_at = never;
        std::atomic<Time> valid_until = never;
        /// The history under which Redis last had the lease, and when it was last asked for its history.
        /// Once the lease is watched, only the client's thread uses these two.
        std::string history;
        Time probed_at;
        /// Its one place in the timetable, while it is watched.
        std::optional<Timetable::iterator> entry;
    };

    Watchdog(const boost::asio::any_io_executor& executor, const redis::Options& redis,
             const ClientOptions& options);

    /// From any thread. They wake the client's thread only when its timer must be brought forward.
    void watch(const std::shared_ptr<WatchedLease>& watched, Time sent_at);
    void forget(WatchedLease& watched);
    /// From any thread, for every answer that the client gets. A history that is new has the servers probed.
    void note_history(const std::string& history);

    /// On the client's thread. Every lease is lost, and so is any that is watched later.
    void close();

private:
    using Batch = std::vector<std::shared_ptr<WatchedLease>>;

    void handle_due_leases();
    void set_timer();
    void renew_in_batches(const Batch& due);
    void renew_batch(Batch batch, Millis length);
    /// `answers` has one element for each lease.
    void record_answers(const Batch& batch, const redis::Reply::Array& answers, const std::string& history);
    void record_renewals(const Batch& batch, Time sent_at, bool confirmed);

    void probe_later();
    /// Probes one lease of each history, from among those that were last probed before `before`.
    void probe_servers(Time before);
    /// Asks whether the server that has the lease's key now has another history than the lease.
    void probe(const std::shared_ptr<WatchedLease>& watched, std::function<void()> if_changed);
    void check_leases_of(const std::string& old_history);

    /// Tells the holder, unless it has released. Call it without the mutex.
    void give_up(const std::shared_ptr<WatchedLease>& watched);
    void schedule(const std::shared_ptr<WatchedLease>& watched, Time when);
    void unschedule(WatchedLease& watched);

    const Lease lease_;
    const redis::Replication replication_;
    const bool cluster_;
    const boost::asio::any_io_executor executor_;
    redis::Client redis_;
    boost::asio::steady_timer timer_;
    boost::asio::steady_timer probe_timer_;

    std::mutex mutex_;
    Timetable timetable_;
    Time timer_set_for_ = never;
    bool probe_timer_is_set_ = false;
    std::set<std::string> known_histories_;
    bool closed_ = false;
};

}  // namespace seckill::lock::detail
