#include <algorithm>
#include <list>
#include <optional>
#include <set>
#include <vector>

#include <seckill/lock/mutex.hpp>

#include "access.hpp"
#include "grant_group.hpp"
#include "key_lock.hpp"

namespace seckill::lock {
namespace detail {
namespace {

constexpr std::size_t most_servers = 15;

struct Vote {
    Status status = Status::ok;
    std::string reason{};
    Time free_at = never;

    [[nodiscard]] bool failed() const { return status != Status::ok && status != Status::timed_out; }
};

/// One request to every server. The answers come in on the clients' threads, some after the decision.
class Ballot {
public:
    /// The answers so far; none for a server that is yet to answer.
    struct Count {
        std::vector<std::optional<Vote>> votes;
        std::size_t granted = 0;
        std::size_t busy = 0;
        std::size_t failed = 0;
    };

    Ballot(std::size_t servers, std::size_t needed)
        : group{std::make_shared<GrantGroup>(needed)},
          count_{.votes = std::vector<std::optional<Vote>>(servers)} {}

    static asio::awaitable<void> ask(std::shared_ptr<Ballot> ballot, std::size_t index,
                                     std::shared_ptr<const KeyLock> server) {
        const Attempt once{.mode = Mode::async};
        KeyLock::PendingClaim pending{*server};
        TryResult result = co_await server->ask(once, pending);
        if (result.setback != Setback::none) result = co_await server->ask(once, pending);
        Vote vote{result.hold ? Status::ok : result.hold.status(), result.hold.reason(), result.retry_at};
        if (result.hold) ballot->group->add(std::move(result.hold));
        ballot->cast(index, std::move(vote));
    }

    void cast(std::size_t index, Vote vote) {
        {
            const std::lock_guard guard{mutex_};
            count_.granted += vote.status == Status::ok;
            count_.busy += vote.status == Status::timed_out;
            count_.failed += vote.failed();
            count_.votes[index] = std::move(vote);
        }
        waker.wake();
    }

    Count count() {
        const std::lock_guard guard{mutex_};
        return count_;
    }

    const std::shared_ptr<GrantGroup> group;
    Waker waker;

private:
    std::mutex mutex_;
    Count count_;
};

/// A mutex on most of several servers. Each grant's lease counts from its own request and allows for
/// clock drift, so the group needs no allowance of its own.
class MajorityOf final : public LockCore {
public:
    using Servers = std::vector<std::shared_ptr<const KeyLock>>;

    explicit MajorityOf(Servers servers)
        : LockCore{identity_of(servers), true},
          servers_{std::move(servers)},
          needed_{(servers_.size() / 2) + 1},
          spare_{servers_.size() - needed_} {}

private:
    static std::string identity_of(const Servers& servers) {
        std::set<std::string> sorted;
        for (const auto& server : servers) sorted.insert(server->identity());
        if (sorted.size() < servers.size()) {
            throw Error{Status::invalid_argument, "a quorum lock was given the same client twice"};
        }
        std::string identity = "majority";
        for (const auto& one : sorted) identity += ':' + one;
        return identity;
    }

    [[nodiscard]] asio::awaitable<Hold> obtain(const Attempt& attempt) const override {
        const auto waker = std::make_shared<Waker>();
        std::vector<std::optional<Listener::Waiter>> waiters(servers_.size());
        std::list<WakeOnStop> on_stop;
        on_stop.emplace_back(attempt.cancel, *waker);
        for (const auto& server : servers_) on_stop.emplace_back(server->client().closing(), *waker);

        Outage outage;
        Outage undecided;
        while (!attempt.cancel.stop_requested()) {
            const Time asked_at = Clock::now();
            const auto ballot = std::make_shared<Ballot>(servers_.size(), needed_);
            Hold hold = granted(ballot->group);
            const Ballot::Count count = co_await vote(ballot, attempt, undecided.failures());
            if (count.granted >= needed_ && hold.status() == Status::ok) co_return hold;
            hold = explain_refusal(count);  // This also gives back the minority that was granted.

            const Time now = Clock::now();
            Time give_up_at = attempt.deadline;
            if (hold.status() == Status::timed_out) {
                outage = {};
            } else if (hold.status() == Status::unavailable || hold.status() == Status::lost) {
                outage.failed(now);
                give_up_at =
                    std::min(give_up_at, outage.ends_at(servers_[0]->client().options().outage_limit));
            } else {
                co_return hold;
            }
            if (now >= give_up_at && !attempt.cancel.stop_requested()) co_return hold;

            Time wake_at = listen(count, waiters, waker);
            // Unless other holders alone rule out a majority, no release may be coming.
            if (count.busy <= spare_) wake_at = std::min(wake_at, undecided.failed(now));
            co_await waker->wait(attempt.mode, std::min(wake_at, give_up_at));
            listen(ballot->count(), waiters, waker);  // More servers have answered by now.
            if (count.granted > 0 && count.busy <= spare_) {
                // Rivals who split the vote must not ask again in step, nor before the others have let go.
                Waker pause;
                const WakeOnStop on_cancel{attempt.cancel, pause};
                const Time resume_at = now + jittered(2 * (now - asked_at) + Millis{2});
                co_await pause.wait(attempt.mode, std::min(resume_at, give_up_at));
            }
        }
        co_return cancelled();
    }

    /// Asks all servers at once, and returns as soon as the result is known.
    [[nodiscard]] asio::awaitable<Ballot::Count> vote(std::shared_ptr<Ballot> ballot, const Attempt& attempt,
                                                      int undecided_ballots) const {
        for (std::size_t i = 0; i < servers_.size(); ++i) {
            if (!servers_[i]->client().spawn(Ballot::ask(ballot, i, servers_[i]))) {
                ballot->cast(i, {Status::closed, "a client of the quorum lock was destroyed"});
            }
        }
        const WakeOnStop on_cancel{attempt.cancel, ballot->waker};
        // A split vote must not hang on a server that is down, unless there is no time for another.
        const Time split_at = Clock::now() + Millis{25} * (1 << std::min(undecided_ballots, 5));
        for (;;) {
            Ballot::Count count = ballot->count();
            const bool split =
                count.busy > 0 && count.granted + count.busy >= needed_ && split_at < attempt.deadline;
            if (count.granted >= needed_ || count.busy > spare_ || count.failed > spare_ ||
                count.granted + count.busy + count.failed == servers_.size() ||
                (split && Clock::now() >= split_at) || attempt.cancel.stop_requested()) {
                co_return count;
            }
            co_await ballot->waker.wait(attempt.mode, split ? split_at : never);
        }
    }

    [[nodiscard]] Hold explain_refusal(const Ballot::Count& count) const {
        const std::string lock = "lock '" + servers_[0]->name() + "': ";
        if (count.granted >= needed_) {
            return refusal(Status::lost, lock + "its lease ran out before a majority had granted it");
        }
        if (count.failed <= spare_) return refusal(Status::timed_out, lock + "it is held by another");
        const auto& failure =
            *std::ranges::find_if(count.votes, [](const auto& vote) { return vote && vote->failed(); });
        return refusal(failure->status, "no majority of servers could be asked; " + failure->reason);
    }

    /// Listens where others hold the lock, and returns when the first of their leases ends. It does not
    /// listen where it was granted, because it would be woken by its own release.
    Time listen(const Ballot::Count& count, std::vector<std::optional<Listener::Waiter>>& waiters,
                const std::shared_ptr<Waker>& waker) const {
        Time free_at = never;
        for (std::size_t i = 0; i < servers_.size(); ++i) {
            const auto& vote = count.votes[i];
            if (!vote) continue;
            if (vote->status != Status::timed_out) {
                waiters[i].reset();
                continue;
            }
            free_at = std::min(free_at, vote->free_at);
            if (!waiters[i]) {
                waiters[i].emplace(servers_[i]->client().listener(), servers_[i]->channel(),
                                   Listener::Interest{.exclusive = true}, waker);
            }
        }
        return free_at;
    }

    Servers servers_;
    std::size_t needed_;
    /// How many servers a majority can do without.
    std::size_t spare_;
};

std::shared_ptr<const LockCore> majority_of(const std::vector<std::reference_wrapper<Client>>& clients,
                                            std::string_view name, std::optional<Millis> lease) {
    if (clients.empty() || clients.size() > most_servers) {
        throw Error{Status::invalid_argument,
                    "a quorum lock needs from 1 to " + std::to_string(most_servers) + " clients"};
    }
    MajorityOf::Servers servers;
    servers.reserve(clients.size());
    for (Client& client : clients) {
        const Mutex mutex{client, name, {.lease = lease, .fenced = false}};
        servers.push_back(std::static_pointer_cast<const KeyLock>(Access::core(mutex)));
    }
    return std::make_shared<MajorityOf>(std::move(servers));
}

}  // namespace
}  // namespace detail

QuorumLock::QuorumLock(const std::vector<std::reference_wrapper<Client>>& clients, std::string_view name,
                       std::optional<std::chrono::milliseconds> lease)
    : Lock{detail::majority_of(clients, name, lease)} {}

}  // namespace seckill::lock
