#include "key_lock.hpp"

#include "script.hpp"

namespace seckill::lock::detail {
namespace {

constexpr std::size_t longest_name = 1024;
/// By default, a master gives a silent replica up after a minute, and Sentinel and a cluster do so sooner.
constexpr Millis replica_timeout = std::chrono::minutes{1};

std::string identity_of(const ClientCore& client, std::string_view label, std::string_view name) {
    return (client.id() + std::string{label} + ':').append(name);
}

/// Redisson's rule: the name in braces, unless it has one already.
std::string with_hash_tag(const std::string& name, bool cluster) {
    std::string tagged = name.find('{') == std::string::npos ? '{' + name + '}' : name;
    // Only a real hash tag gives one slot to the name and to every key made from it.
    const std::size_t open = tagged.find('{');
    const std::size_t close = tagged.find('}', open);
    const bool one_slot =
        close != std::string::npos && close > open + 1 && (tagged == name || close == tagged.size() - 1);
    if (one_slot || !cluster) return tagged;
    throw Error{Status::invalid_name,
                "on a cluster, braces in the lock name '" + name + "' must enclose a hash tag, as in a{b}"};
}

/// How a script says that the caller's arguments do not fit what is in Redis.
constexpr std::string_view bad_argument = "BADARGUMENT ";

/// `unavailable`, `invalid_argument`, `wrong_type` or `refused`.
Status status_of(const redis::Error& error) {
    const std::string& text = error.message;
    if (error.fault != redis::Fault::server || text.starts_with("BUSY ")) return Status::unavailable;
    if (text.starts_with(bad_argument)) return Status::invalid_argument;
    const bool wrong_type =
        text.find("WRONGTYPE") != std::string::npos || text.find("not an integer") != std::string::npos;
    return wrong_type ? Status::wrong_type : Status::refused;
}

bool worth_retrying(Status status) {
    return status == Status::unavailable || status == Status::refused;
}

}  // namespace

std::string checked_name(std::string_view name) {
    if (name.empty()) throw Error{Status::invalid_name, "the name of a lock must not be empty"};
    if (name.size() <= longest_name) return std::string{name};
    throw Error{Status::invalid_name,
                "the name of a lock must not be longer than " + std::to_string(longest_name) + " bytes"};
}

class KeyLock::KeyGrant final : public Grant {
public:
    KeyGrant(std::shared_ptr<const KeyLock> lock, Claim claim, std::int64_t fence, Time sent_at,
             std::string history)
        : Grant{fence}, lock_{std::move(lock)}, claim_{std::move(claim)} {
        const bool leased = lock_->kind_.leased;
        if (!leased && history.empty()) return;
        watched_ = std::make_shared<Watchdog::WatchedLease>();
        watched_->lost = loss_source();
        watched_->renewal = lock_->renewal(claim_);
        watched_->history = std::move(history);
        if (leased) {
            watched_->term = lock_->renewed_ ? Term::renewed : Term::fixed;
            watched_->first_ends_at = sent_at + lock_->lease_;
            watched_->valid_until = Lease{lock_->lease_}.valid_until(sent_at);
        }
        lock_->client_->watchdog().watch(watched_, sent_at);
    }

    /// `Semaphore::acquire` drops its grant without a release.
    ~KeyGrant() override { stop_renewing(); }

    [[nodiscard]] std::string claim_id() const override { return claim_.id; }

    void release_later(const OnReleased& done) override {
        stop_renewing();
        lock_->end_later(claim_, Ending::release, done);
    }

    asio::awaitable<Status> release(Mode mode) override {
        if (mode == Mode::async) co_return co_await Grant::release(mode);
        stop_renewing();
        const Status status = co_await lock_->end(mode, claim_, Ending::release);
        if (worth_retrying(status)) lock_->end_later(claim_, Ending::release);
        co_return status;
    }

private:
    [[nodiscard]] bool within_lease() const override {
        return !watched_ || Clock::now() < watched_->valid_until.load();
    }

    void stop_renewing() {
        if (watched_) lock_->client_->watchdog().forget(*watched_);
    }

    std::shared_ptr<const KeyLock> lock_;
    Claim claim_;
    std::shared_ptr<Watchdog::WatchedLease> watched_;
};

void KeyLock::PendingClaim::withdraw() {
    if (lock.kind_.asking == Asking::only_reads) return;
    if (claim.take_unanswered || claim.queued) lock.end_later(std::exchange(claim, {}), Ending::undo);
}

KeyLock::KeyLock(std::shared_ptr<ClientCore> client, std::string_view name, const Kind& kind,
                 std::optional<Millis> fixed_lease)
    : LockCore{identity_of(*client, kind.label, name), kind.reentrant},
      client_{std::move(client)},
      kind_{kind},
      lease_{checked_lease(fixed_lease.value_or(client_->options().watchdog_lease))},
      renewed_{!fixed_lease},
      name_{checked_name(name)},
      tagged_{with_hash_tag(name_, client_->is_cluster())},
      channel_{std::string{kind.channel_prefix} + tagged_} {}

std::string KeyLock::receipt(const Claim& claim) const {
    return "seckill_lock_receipt:" + tagged_ + ':' + claim.id;
}

std::string KeyLock::owners_claim(const Attempt& attempt, std::string_view label) const {
    return attempt.owner->claim_id(identity_of(*client_, label, name_));
}

Renewal KeyLock::renewal(const Claim& claim) const {
    return {&script<lua::renew_lua>(), {name_, name_}, claim.id};
}

asio::awaitable<Hold> KeyLock::obtain(const Attempt& attempt) const {
    PendingClaim pending{*this};
    co_return co_await ask_until_decided(attempt, pending);
}

asio::awaitable<Hold> KeyLock::ask_until_decided(const Attempt& attempt, PendingClaim& pending) const {
    Outage outage;
    std::shared_ptr<Waker> waker;
    std::optional<Listener::Waiter> waiter;
    while (!attempt.cancel.stop_requested()) {
        if (waiter) waiter->accept_offer();
        const Listener::EventNumber last_event = client_->listener().last_event();
        const Time asked_at = Clock::now();
        TryResult result = co_await ask(attempt, pending);
        const Time now = Clock::now();

        Time wake_at = result.retry_at;
        Time give_up_at = attempt.deadline;
        if (result.setback != Setback::none) {
            const bool replica_away = result.setback == Setback::replica_away;
            // A queue's next claim may have another channel, and an undone grant would wake its own waiter.
            if (kind_.asking == Asking::queues || replica_away) waiter.reset();
            wake_at = outage.failed(now);
            // Even a single try deserves a second connection, if the first failed without costing it time.
            if (outage.failures() == 1 && now - asked_at < client_->redis_options().reply_timeout / 2)
                continue;
            Time limit = outage.ends_at(client_->options().outage_limit);
            if (replica_away) limit = after(limit, replica_timeout);
            give_up_at = std::min(give_up_at, limit);
        } else if (result.hold || result.hold.status() != Status::timed_out) {
            co_return std::move(result.hold);
        } else {
            outage = {};
        }
        if (now >= give_up_at) co_return std::move(result.hold);

        if (!waker) waker = std::make_shared<Waker>();
        if (!waiter && result.setback == Setback::none) {
            // An exclusive waiter may sleep a whole lease unless it is first, so it always tries once more.
            waiter.emplace(client_->listener(), channel_of(pending.claim), kind_.interest, waker,
                           kind_.interest.exclusive ? 0 : last_event);
        }
        const WakeOnStop on_cancel{attempt.cancel, *waker};
        const WakeOnStop on_close{client_->closing(), *waker};
        co_await waker->wait(attempt.mode, std::min(wake_at, give_up_at));
    }
    co_return cancelled();
}

asio::awaitable<TryResult> KeyLock::ask(const Attempt& attempt, PendingClaim& pending) const {
    if (client_->closing().stop_requested()) {
        co_return TryResult{refuse(Status::closed, "its client was destroyed")};
    }
    Claim& claim = pending.claim;
    const bool queues = kind_.asking == Asking::queues;
    if (claim.id.empty()) claim.id = queues ? client_->recycled_claim_id() : client_->new_claim_id();
    const bool will_wait = Clock::now() < attempt.deadline;
    auto request = take_request(claim, attempt);

    const bool earlier_unanswered = std::exchange(claim.take_unanswered, true);
    const Time sent_at = Clock::now();
    const Answer answer =
        co_await client_->exchange(attempt.mode, std::move(request), Durability::replicated);
    const redis::Reply& reply = answer.reply;
    claim.take_unanswered =
        earlier_unanswered || (reply.failed() && reply.error().fault == redis::Fault::unconfirmed);
    if (reply.failed()) co_return result_of(failure(reply.error()));

    if (const auto* busy = std::get_if<redis::Reply::Array>(&reply.value())) {
        // An earlier send may still arrive, and win while nobody is looking. A queued waiter does keep
        // looking.
        if (!queues) pending.withdraw();
        if (queues && will_wait) claim.queued = true;
        if (busy->size() > 1) claim.seen = busy->at(1).text();
        note_busy(claim);
        const Millis left{busy->at(0).integer()};
        co_return TryResult{refuse(Status::timed_out, kind_.when_busy),
                            left.count() < 0 ? never : after(Clock::now(), left + Millis{1})};
    }
    // One who only reads may have to ask again, and must still know what it saw.
    Claim answered = kind_.asking == Asking::only_reads ? claim : std::exchange(claim, {});
    co_return result_of(co_await accept_grant(attempt.mode, std::move(answered), sent_at, answer));
}

TryResult KeyLock::result_of(Hold hold) const {
    Setback setback = Setback::none;
    if (!hold) {
        const Status status = hold.status();
        if (status == Status::unavailable || (status == Status::lost && kind_.asking != Asking::only_reads)) {
            setback = Setback::outage;
        } else if (status == Status::not_replicated && client_->counts_replicas_itself()) {
            setback = Setback::replica_away;
        }
    }
    return {.hold = std::move(hold), .setback = setback};
}

asio::awaitable<Hold> KeyLock::accept_grant(Mode mode, Claim claim, Time sent_at,
                                            const Answer& answer) const {
    if (!kind_.leased && !claim.take_unanswered) client_->discard(receipt(claim));
    Hold hold = hold_for(std::move(claim), answer.reply.integer(), sent_at, answer.history);
    if (answer.replicated && hold.status() == Status::ok) co_return hold;

    co_await release_hold(std::move(hold), mode);
    if (answer.replicated) co_return refuse(Status::lost, "its lease ran out before the grant arrived");
    co_return unconfirmed(answer, "the grant, so it was undone");
}

asio::awaitable<void> KeyLock::withdraw_now(Mode mode, PendingClaim& pending) const {
    if (!worth_retrying(co_await end(mode, pending.claim, Ending::undo))) pending.claim = {};
}

Hold KeyLock::hold_for(Claim claim, std::int64_t fence, Time sent_at, std::string history) const {
    return granted(
        std::make_shared<KeyGrant>(shared_from_this(), std::move(claim), fence, sent_at, std::move(history)));
}

asio::awaitable<Answer> KeyLock::exchange_or_throw(Mode mode, redis::Request request) const {
    for (int sends = 1;; ++sends) {
        Answer answer = co_await client_->exchange(mode, request, Durability::replicated);
        if (!answer.reply.failed()) co_return answer;
        const Hold failed = failure(answer.reply.error());
        if (sends == 2 || failed.status() != Status::unavailable) raise(failed);
    }
}

Hold KeyLock::failure(const redis::Error& error) const {
    const Status status = status_of(error);
    if (status == Status::invalid_argument) return refuse(status, error.message.substr(bad_argument.size()));
    if (status == Status::wrong_type) {
        return refuse(status, "its key holds another type of value (" + error.message + ')');
    }
    return refuse(status,
                  (status == Status::refused ? "Redis refused: " : "Redis is unavailable: ") + error.message);
}

Hold KeyLock::unconfirmed(const Answer& answer, std::string_view what) const {
    if (!answer.why_replicas_are_unknown.empty()) {
        return refuse(Status::refused, "Redis's replicas cannot be counted, as " +
                                           answer.why_replicas_are_unknown +
                                           ", or give a number of replicas in place of auto");
    }
    const std::string who =
        client_->counts_replicas_itself()
            ? "not all replicas that could be promoted"
            : "fewer than " + std::to_string(client_->options().replication.replicas) + " replicas";
    return refuse(Status::not_replicated, (who + " confirmed ").append(what));
}

Hold KeyLock::refuse(Status status, std::string_view why) const {
    return refusal(status, ("lock '" + name_ + "': ").append(why));
}

asio::awaitable<Status> KeyLock::end(Mode mode, Claim& claim, Ending ending) const {
    // If a failover loses a release, only a lease can make up for it.
    const bool must_last = !kind_.leased && ending == Ending::release;
    for (int sends = 0; sends < 2; ++sends) {
        const Answer answer = co_await client_->exchange(
            mode, ending == Ending::release ? release_request(claim) : undo_request(claim),
            must_last ? Durability::replicated : Durability::none);
        const redis::Reply& reply = answer.reply;
        if (!reply.failed()) {
            if (must_last && !claim.release_unanswered) client_->discard(release_receipt(claim));
            if (kind_.asking == Asking::queues && !claim.take_unanswered && !claim.release_unanswered) {
                client_->recycle(claim.id);
            }
            if (!answer.replicated) co_return Status::not_replicated;
            co_return reply.integer() == 1 || claim.release_unanswered ? Status::ok : Status::lost;
        }
        if (const Status status = status_of(reply.error()); status != Status::unavailable) co_return status;
        if (reply.error().fault == redis::Fault::unconfirmed) claim.release_unanswered = true;
    }
    co_return client_->closed().stop_requested() ? Status::closed : Status::unavailable;
}

void KeyLock::end_later(Claim claim, Ending ending, const OnReleased& done) const {
    if (!client_->spawn(end_with_retries(shared_from_this(), std::move(claim), ending, done)))
        done(Status::closed);
}

asio::awaitable<void> KeyLock::end_with_retries(std::shared_ptr<const KeyLock> self, Claim claim,
                                                Ending ending, OnReleased done) {
    const Time until = Clock::now() + (self->kind_.leased ? self->lease_ : receipt_life / 2);
    Status status = co_await self->end(Mode::async, claim, ending);
    done(status);

    Outage outage;
    Waker waker;
    const WakeOnStop on_close{self->client_->closed(), waker};
    while (worth_retrying(status) && Clock::now() < until && !self->client_->overloaded()) {
        co_await waker.wait(Mode::async, outage.failed(Clock::now()));
        status = co_await self->end(Mode::async, claim, ending);
    }
}

}  // namespace seckill::lock::detail
