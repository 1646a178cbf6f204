#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <seckill/redis/replication.hpp>
#include <seckill/redis/reply.hpp>
#include <seckill/redis/request.hpp>
#include <seckill/redis/server_facts.hpp>

#include "base/time.hpp"

namespace seckill {

/// Why Redis cannot vouch for a win. Of several reasons the first counts.
enum class Doubt : std::uint8_t {
    none,
    history_hidden,
    unsynced,
    settings_hidden,
    evicts,
    replicas_uncounted,
    hmdp_format,
    replica_away,
};

/// A doubt in the words of `doctor`, the status and the log.
struct Explanation {
    std::string_view code;
    std::string_view found;
    /// What would make winners hear sooner.
    std::string_view advice;
};

const Explanation& explain(Doubt doubt);
/// `at_once`, `when_stored` or `never`.
std::string_view when_wins_are_told(Doubt doubt);

/// Decides whether Redis **vouches** for what it has: whether that would outlive any crash or failover that
/// this Redis can have. It does if it syncs every write, evicts nothing, and every replica that could be
/// promoted has confirmed. Only then may a buyer hear of a win that has no row yet.
///
/// This does no I/O. Its copies, on any thread, share what they have seen.
class Vouching {
public:
    struct Options {
        /// The least number of replicas that there are; nothing for `auto`.
        std::optional<int> replicas;
        /// The queue has the Java app's messages, which cannot say that a win was not vouched for.
        bool hmdp_format = false;
    };

    struct Assessment {
        Doubt doubt = Doubt::none;
        /// The replicas that can be expected to confirm. Without a doubt, those are all.
        redis::Replication replication;
    };

    Vouching() = default;
    explicit Vouching(const Options& options) : options_{options} {}

    [[nodiscard]] Assessment assess(const redis::ServerFacts* facts, redis::Topology topology,
                                    Clock::time_point now) const;
    /// The first doubt about any of these masters.
    [[nodiscard]] Doubt doubt_about(std::span<const redis::ServerFacts> masters, redis::Topology topology,
                                    Clock::time_point now) const;
    /// The replicas did not confirm in time. Waiting for them holds up losers too, so nobody does for a
    /// while.
    void note_missed_confirmation(Clock::time_point now) const;

    /// Behind a single address nobody else lists the replicas, so Redis keeps the most that we have seen.
    /// This gives the request that exchanges that number when it is due, and otherwise an empty one.
    [[nodiscard]] redis::Request ask_for_replicas_seen(const redis::ServerFacts& facts,
                                                       redis::Topology topology, Clock::time_point now) const;
    void note_replicas_seen(const redis::Replies& replies, Clock::time_point now) const;

private:
    struct Seen {
        /// Negative until Redis has told it.
        std::atomic<int> most_replicas{-1};
        std::atomic<Clock::time_point> ask_again_at{Clock::time_point::min()};
        std::atomic<Clock::time_point> replicas_lag_until{Clock::time_point::min()};
    };

    [[nodiscard]] std::optional<int> count_replicas(const redis::ServerFacts& facts,
                                                    redis::Topology topology) const;

    Options options_;
    std::shared_ptr<Seen> seen_ = std::make_shared<Seen>();
};

}  // namespace seckill
