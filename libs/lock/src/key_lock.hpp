#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "client_core.hpp"
#include "grant.hpp"
#include "lock_core.hpp"

namespace seckill::lock::detail {

/// A receipt is a key by which Redis remembers, for this long, that a request has run or a claim is over.
inline constexpr Millis receipt_life = std::chrono::minutes{5};

/// How often the kinds that could miss a message for good look again.
inline constexpr Millis longest_sleep{1000};

/// One acquisition as Redis knows it. Each has an id of its own and re-entry is counted in the client,
/// which is what makes every request safe to send again.
struct Claim {
    std::string id;
    /// A request that went unanswered may have run, or may yet run.
    bool take_unanswered = false;
    bool release_unanswered = false;
    /// It has a place in a fair lock's queue.
    bool queued = false;
    /// What the last refusal asked to be told at the next try.
    std::string seen{};

    /// A release leaves a receipt only if it has a late take to stop.
    [[nodiscard]] auto receipt_millis() const { return take_unanswered ? receipt_life.count() : 0; }
};

/// A failure that may pass if the caller asks again.
enum class Setback : std::uint8_t {
    none,
    /// Redis did not answer, or answered so late that the lease was over.
    outage,
    /// A replica did not confirm. With `auto_replicas`, it will either catch up or cease to count.
    replica_away,
};

/// The result of asking once. `Status::timed_out` means that someone else has the lock.
struct TryResult {
    Hold hold;
    /// When to try again even if no release is heard, such as at the end of that holder's lease.
    Time retry_at = never;
    Setback setback = Setback::none;
};

/// A lock on one key of one Redis. It waits, retries and cleans up; each type in kinds/ adds its requests.
class KeyLock : public LockCore, public std::enable_shared_from_this<KeyLock> {
public:
    /// The claim of an acquisition in progress. What it may have left in Redis is undone at the end.
    struct PendingClaim {
        explicit PendingClaim(const KeyLock& of) : lock{of} {}
        PendingClaim(const PendingClaim&) = delete;
        ~PendingClaim() { withdraw(); }
        /// Undoes it in the background, and leaves this ready for a new claim.
        void withdraw();

        const KeyLock& lock;
        Claim claim;
    };

    [[nodiscard]] ClientCore& client() const { return *client_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& channel() const { return channel_; }
    [[nodiscard]] asio::awaitable<TryResult> ask(const Attempt& attempt, PendingClaim& pending) const;

    /// Answered by the fencing token, or by an array: the time until the next try, and perhaps `seen`.
    [[nodiscard]] virtual redis::Request take_request(const Claim& claim, const Attempt& attempt) const = 0;
    /// Answered by 1 if the claim was held.
    [[nodiscard]] virtual redis::Request release_request(const Claim& claim) const = 0;

protected:
    /// What a take does when it is not granted.
    enum class Asking : std::uint8_t {
        leaves_nothing,
        queues,
        /// Not even a grant takes anything, so there is never anything to undo.
        only_reads,
    };

    struct Kind {
        /// Tells this kind from others on the same name.
        std::string label;
        std::string_view channel_prefix;
        Listener::Interest interest{};
        bool reentrant = true;
        /// Without a lease a grant never expires, and only receipts keep its requests from counting twice.
        bool leased = true;
        Asking asking = Asking::leaves_nothing;
        std::string_view when_busy = "it is held by another";
    };

    /// Without a `fixed_lease`, the watchdog renews. Throws `Error` for a bad name or lease.
    KeyLock(std::shared_ptr<ClientCore> client, std::string_view name, const Kind& kind,
            std::optional<Millis> fixed_lease = {});

    /// Ends a claim that may or may not have been granted.
    [[nodiscard]] virtual redis::Request undo_request(const Claim& claim) const {
        return release_request(claim);
    }
    [[nodiscard]] virtual Renewal renewal(const Claim& claim) const;
    /// Called when a take was not granted, once `claim.seen` is up to date.
    virtual void note_busy(const Claim& /*claim*/) const {}
    [[nodiscard]] virtual std::string channel_of(const Claim& /*claim*/) const { return channel_; }
    [[nodiscard]] asio::awaitable<Hold> obtain(const Attempt& attempt) const override;
    /// Turns Redis's grant into a hold, or undoes it if it came too late or is not replicated.
    [[nodiscard]] virtual asio::awaitable<Hold> accept_grant(Mode mode, Claim claim, Time sent_at,
                                                             const Answer& answer) const;

    /// Asks, sleeps and asks again, until it is granted, refused, cancelled or out of time.
    [[nodiscard]] asio::awaitable<Hold> ask_until_decided(const Attempt& attempt,
                                                          PendingClaim& pending) const;
    /// If this fails, the claim stays pending.
    [[nodiscard]] asio::awaitable<void> withdraw_now(Mode mode, PendingClaim& pending) const;
    [[nodiscard]] const std::shared_ptr<ClientCore>& shared_client() const { return client_; }

    /// The name as other keys contain it, which puts them in its cluster slot.
    [[nodiscard]] const std::string& tagged() const { return tagged_; }
    [[nodiscard]] auto lease_millis() const { return lease_.count(); }
    [[nodiscard]] bool sharded() const { return client_->is_cluster(); }
    [[nodiscard]] std::string receipt(const Claim& claim) const;
    [[nodiscard]] std::string release_receipt(const Claim& claim) const { return receipt(claim) + ":give"; }
    /// A latch and a leased semaphore both read these two, to tell each other apart.
    [[nodiscard]] std::string label_key() const { return "seckill_lock_label:" + tagged_; }
    [[nodiscard]] std::string leases_key() const { return tagged_ + ":timeout"; }
    /// The id of the owner's claim on this name as another kind, if it holds one; otherwise empty.
    [[nodiscard]] std::string owners_claim(const Attempt& attempt, std::string_view label) const;

    [[nodiscard]] Hold hold_for(Claim claim, std::int64_t fence = 0, Time sent_at = {},
                                std::string history = {}) const;
    [[nodiscard]] Hold refuse(Status status, std::string_view why) const;
    [[nodiscard]] Hold failure(const redis::Error& error) const;
    /// For an answer that is not `replicated`. `what` is the write that it reports.
    [[nodiscard]] Hold unconfirmed(const Answer& answer, std::string_view what) const;
    /// Sends a request that does no harm if it runs twice. Throws `Error` if it fails.
    [[nodiscard]] asio::awaitable<Answer> exchange_or_throw(Mode mode, redis::Request request) const;

private:
    class KeyGrant;
    enum class Ending : std::uint8_t { release, undo };

    [[nodiscard]] TryResult result_of(Hold hold) const;

    /// Sends the claim's last request, twice if need be.
    [[nodiscard]] asio::awaitable<Status> end(Mode mode, Claim& claim, Ending ending) const;
    /// Tells `done` how `end` fared, and goes on trying for as long as there could be something to end.
    void end_later(Claim claim, Ending ending, const OnReleased& done = [](Status) {}) const;
    static asio::awaitable<void> end_with_retries(std::shared_ptr<const KeyLock> self, Claim claim,
                                                  Ending ending, OnReleased done);

    const std::shared_ptr<ClientCore> client_;
    const Kind kind_;
    const Millis lease_;
    const bool renewed_;
    const std::string name_;
    const std::string tagged_;
    const std::string channel_;
};

/// Throws `Error` for a name that is empty or too long.
std::string checked_name(std::string_view name);

}  // namespace seckill::lock::detail
