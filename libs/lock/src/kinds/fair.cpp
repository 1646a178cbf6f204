#include <seckill/lock/mutex.hpp>

#include "access.hpp"
#include "key_lock.hpp"
#include "script.hpp"

namespace seckill::lock::detail {
namespace {

template <const std::string_view&... Sources>
const redis::Script& fair_script() {
    return script<lua::announce_lua, lua::clock_lua, lua::fair_queue_lua, Sources...>();
}

/// A mutex's hash, with a queue beside it. Each waiter listens on a channel of its own, so a release wakes
/// one. fair_queue.lua describes the keys.
class FairKind final : public KeyLock {
public:
    FairKind(const Client& client, std::string_view name, const FairMutexOptions& options)
        : KeyLock{Access::core(client),
                  name,
                  {.label = "fair", .channel_prefix = "redisson_lock__channel:", .asking = Asking::queues},
                  options.lease},
          waiter_lease_{checked_lease(options.waiter_lease, "a waiter's lease")},
          fenced_{options.fenced} {}

    redis::Request take_request(const Claim& claim, const Attempt& attempt) const override {
        std::vector<std::string> all_keys = keys(claim);
        if (fenced_) all_keys.push_back("redisson_lock_token:" + tagged());
        return std::move(redis::Request{}.call(
            fair_script<lua::fence_lua, lua::fair_take_lua>(), all_keys, claim.id, channel(), sharded(),
            lease_millis(), waiter_lease_.count(), claim.queued || Clock::now() < attempt.deadline));
    }

    redis::Request release_request(const Claim& claim) const override {
        return std::move(redis::Request{}.call(fair_script<lua::fair_release_lua>(), keys(claim), claim.id,
                                               channel(), sharded(), claim.receipt_millis()));
    }

private:
    std::string channel_of(const Claim& claim) const override { return channel() + ':' + claim.id; }

    /// Leaves the queue before it returns, so that the caller's next try does not wait behind this one.
    asio::awaitable<Hold> obtain(const Attempt& attempt) const override {
        const ClientCore::UnfinishedWork until_withdrawn{client()};
        PendingClaim pending{*this};
        Hold hold = co_await ask_until_decided(attempt, pending);
        if (pending.claim.queued && hold.status() != Status::unavailable) {
            co_await withdraw_now(attempt.mode, pending);
        }
        co_return hold;
    }

    std::vector<std::string> keys(const Claim& claim) const {
        return {name(), "redisson_lock_queue:" + tagged(), "redisson_lock_timeout:" + tagged(),
                "seckill_lock_waiters:" + tagged(), receipt(claim)};
    }

    Millis waiter_lease_;
    bool fenced_;
};

}  // namespace
}  // namespace seckill::lock::detail

seckill::lock::FairMutex::FairMutex(Client& client, std::string_view name, const FairMutexOptions& options)
    : Lock{std::make_shared<detail::FairKind>(client, name, options)} {}
