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

#include "format.hpp"
#include "timing.hpp"

namespace seckill::lock::detail {

/// Renews the leases of one client in batches, and tells holders whose leases it can no longer prove.
/// It has a connection of its own, so that no crowd of acquisitions can delay it.
class Watchdog {
public:
    class Tenure;
    using Agenda = std::multimap<Time, std::shared_ptr<Tenure>>;

    /// The lease of one grant.
    class Tenure {
    public:
        /// Without a `renewal`, the lease is fixed.
        Tenure(Time valid_until, std::optional<Renewal> renewal, std::stop_source lost)
            : valid_until_{valid_until}, renewal_{std::move(renewal)}, lost_{std::move(lost)} {}

        [[nodiscard]] Time valid_until() const { return valid_until_; }

    private:
        friend Watchdog;
        std::atomic<Time> valid_until_;
        const std::optional<Renewal> renewal_;
        std::stop_source lost_;
        /// Its one place in the agenda, while it is watched.
        std::optional<Agenda::iterator> entry_;
    };

    Watchdog(const boost::asio::any_io_executor& executor, const redis::Options& redis,
             const ClientOptions& options);

    /// From any thread. They wake the client's thread only when its timer must be brought forward.
    void watch(const std::shared_ptr<Tenure>& tenure, Time sent_at);
    void forget(Tenure& tenure);

    /// On the client's thread. Every lease is lost, and so is any that is watched later.
    void close();

private:
    using Batch = std::vector<std::shared_ptr<Tenure>>;

    void tick();
    void arm();
    void renew_all(Batch due);
    void renew_batch(Batch batch);
    /// `answers` has one element for each lease, or none if the request failed.
    void record(const Batch& batch, Time sent_at, const redis::Reply::Array& answers, bool confirmed);
    void schedule(const std::shared_ptr<Tenure>& tenure, Time when);
    void unschedule(Tenure& tenure);

    const Lease lease_;
    const redis::Replication replication_;
    const bool cluster_;
    const boost::asio::any_io_executor executor_;
    redis::Client redis_;
    boost::asio::steady_timer timer_;

    std::mutex mutex_;
    Agenda agenda_;
    Time armed_for_ = never;
    bool closed_ = false;
};

}  // namespace seckill::lock::detail
