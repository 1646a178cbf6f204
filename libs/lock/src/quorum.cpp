#include <algorithm>
#include <list>
#include <optional>
#include <set>
#include <vector>

#include <seckill/lock/mutex.hpp>

#include "access.hpp"
#include "group.hpp"
#include "single.hpp"

namespace seckill::lock {
namespace detail {
namespace {

constexpr std::size_t most_servers = 15;

struct Vote {
    Status status = Status::ok;
    std::string reason{};
    Time free_at = never;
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
        : group{std::make_shared<Group>(needed)},
          count_{.votes = std::vector<std::optional<Vote>>(servers)} {}

    static asio::awaitable<void> ask(std::shared_ptr<Ballot> ballot, std::size_t index,
                                     std::shared_ptr<const Single> server) {
        Single::Ticket ticket{*server};
        Verdict verdict = co_await server->ask(Mode::async, ticket);
        if (verdict.is_outage()) verdict = co_await server->ask(Mode::async, ticket);
        if (verdict.hold) {
            ballot->group->add(std::move(verdict.hold));
            ballot->cast(index, {});
        } else {
            ballot->cast(index, {verdict.hold.status(), verdict.hold.reason(), verdict.free_at});
        }
    }

    void cast(std::size_t index, Vote vote) {
        {
            const std::lock_guard guard{mutex_};
            const Status status = vote.status;
            ++(status == Status::ok          ? count_.granted
               : status == Status::timed_out ? count_.busy
                                             : count_.failed);
            count_.votes[index] = std::move(vote);
        }
        bell.ring();
    }

    Count count() {
        const std::lock_guard guard{mutex_};
        return count_;
    }

    const std::shared_ptr<Group> group;
    Bell bell;

private:
    std::mutex mutex_;
    Count count_;
};

/// Each grant's validity counts from its own request and allows for drift, so the group's does too.
class MajorityOf final : public Target {
public:
    using Servers = std::vector<std::shared_ptr<const Single>>;

    explicit MajorityOf(Servers servers)
        : Target{joined(servers), true},
          servers_{std::move(servers)},
          needed_{(servers_.size() / 2) + 1},
          spare_{servers_.size() - needed_} {}

private:
    static std::string joined(const Servers& servers) {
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
        const auto bell = std::make_shared<Bell>();
        std::vector<std::optional<Listener::Waiter>> waiters(servers_.size());
        std::list<RingOnStop> on_stop;
        on_stop.emplace_back(attempt.cancel, *bell);
        for (const auto& server : servers_) on_stop.emplace_back(server->server().closing(), *bell);

        Outage outage;
        Outage undecided;
        while (!attempt.cancel.stop_requested()) {
            const Time asked_at = Clock::now();
            const auto ballot = std::make_shared<Ballot>(servers_.size(), needed_);
            Hold hold = granted(ballot->group);
            const Ballot::Count count = co_await vote(ballot, attempt, undecided.failures());
            if (count.granted >= needed_ && hold.status() == Status::ok) co_return hold;
            hold = refusal_by(count);  // This also gives back the minority that was granted.

            const Time now = Clock::now();
            Time give_up_at = attempt.deadline;
            if (hold.status() == Status::timed_out) {
                outage = {};
            } else if (hold.status() == Status::unavailable || hold.status() == Status::lost) {
                outage.failed(now);
                give_up_at =
                    std::min(give_up_at, outage.ends_at(servers_[0]->server().options().outage_limit));
            } else {
                co_return hold;
            }
            if (now >= give_up_at && !attempt.cancel.stop_requested()) co_return hold;

            Time wake_at = listen(count, waiters, bell);
            // Unless other holders alone rule out a majority, no release may be coming.
            if (count.busy <= spare_) wake_at = std::min(wake_at, undecided.failed(now));
            co_await bell->wait(attempt.mode, std::min(wake_at, give_up_at));
            listen(ballot->count(), waiters, bell);  // More servers have answered by now.
            if (count.granted > 0 && count.busy <= spare_) {
                // Rivals who split the vote must not ask again in step, nor before the others have let go.
                Bell pause;
                const RingOnStop on_cancel{attempt.cancel, pause};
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
            if (!servers_[i]->server().spawn(Ballot::ask(ballot, i, servers_[i]))) {
                ballot->cast(i, {Status::closed, "a client of the quorum lock was destroyed"});
            }
        }
        const RingOnStop on_cancel{attempt.cancel, ballot->bell};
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
            co_await ballot->bell.wait(attempt.mode, split ? split_at : never);
        }
    }

    [[nodiscard]] Hold refusal_by(const Ballot::Count& count) const {
        const std::string lock = "lock '" + servers_[0]->format().name() + "': ";
        if (count.granted >= needed_) {
            return refusal(Status::lost, lock + "its lease ran out before a majority had granted it");
        }
        if (count.failed <= spare_) return refusal(Status::timed_out, lock + "it is held by another");
        const auto& failure = *std::ranges::find_if(count.votes, [](const auto& vote) {
            return vote && vote->status != Status::ok && vote->status != Status::timed_out;
        });
        return refusal(failure->status, "no majority of servers could be asked; " + failure->reason);
    }

    /// Listens where others hold the lock, and returns when the first of their leases ends. It does not
    /// listen where it was granted, because it would be woken by its own release.
    Time listen(const Ballot::Count& count, std::vector<std::optional<Listener::Waiter>>& waiters,
                const std::shared_ptr<Bell>& bell) const {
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
                waiters[i].emplace(servers_[i]->server().listener(), servers_[i]->format().channel(), true,
                                   bell);
            }
        }
        return free_at;
    }

    Servers servers_;
    std::size_t needed_;
    /// How many servers a majority can do without.
    std::size_t spare_;
};

std::shared_ptr<const Target> majority_of(const std::vector<std::reference_wrapper<Client>>& clients,
                                          std::string_view name, std::optional<Millis> lease) {
    if (clients.empty() || clients.size() > most_servers) {
        throw Error{Status::invalid_argument,
                    "a quorum lock needs from 1 to " + std::to_string(most_servers) + " clients"};
    }
    MajorityOf::Servers servers;
    servers.reserve(clients.size());
    for (const Client& client : clients)
        servers.push_back(leased(client, name, {.kind = Kind::mutex}, lease));
    return std::make_shared<MajorityOf>(std::move(servers));
}

}  // namespace
}  // namespace detail

QuorumLock::QuorumLock(const std::vector<std::reference_wrapper<Client>>& clients, std::string_view name,
                       std::optional<std::chrono::milliseconds> lease)
    : Lock{detail::majority_of(clients, name, lease)} {}

}  // namespace seckill::lock
