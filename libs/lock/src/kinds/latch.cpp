#include <seckill/lock/latch.hpp>

#include <atomic>
#include <vector>

#include <seckill/lock/async.hpp>

#include "access.hpp"
#include "key_lock.hpp"
#include "script.hpp"

namespace seckill::lock {
namespace detail {

/// A latch waits as a lock does, but is granted nothing. Counting down is its release: like a semaphore's, it
/// must count exactly once. latch_state.lua describes the keys.
class LatchKind final : public KeyLock {
public:
    LatchKind(const Client& client, std::string_view name, Millis idle_limit)
        : KeyLock{Access::core(client),
                  name,
                  {.label = "latch", .reentrant = false, .leased = false, .asking = Asking::only_reads}},
          idle_limit_{checked_lease(idle_limit, "a latch's idle limit")},
          // Unlike the other channels, this one always has braces around the name.
          latch_channel_{"redisson_countdownlatch__channel__{" + std::string{name} + '}'} {}

    redis::Request take_request(const Claim& claim, const Attempt& /*attempt*/) const override {
        return request<lua::latch_check_lua>(keys(), claim.seen, closed_round_.load(), longest_sleep.count());
    }

    redis::Request release_request(const Claim& claim) const override {
        std::vector<std::string> all_keys = keys();
        all_keys.push_back(release_receipt(claim));
        return request<lua::latch_count_down_lua>(all_keys, receipt_life.count());
    }

    /// Releasing it counts down.
    Hold one_count() const { return hold_for({client().new_claim_id()}); }

    /// Tells a latch that was open already from one that was lost.
    asio::awaitable<Status> why_nothing_was_counted(Mode mode) const {
        const Answer answer = co_await client().exchange(mode, take_request({}, {}), Durability::none);
        co_return says_lost(answer.reply) ? Status::lost : Status::not_held;
    }

    asio::awaitable<bool> try_set(Mode mode, std::int32_t count) const {
        auto set = request<lua::latch_set_lua>(keys(), checked_count("steps for a latch", count),
                                               client().new_claim_id());
        const Answer answer = co_await exchange_or_throw(mode, std::move(set));
        const auto* round = std::get_if<std::int64_t>(&answer.reply.value());
        if (round != nullptr) closed_round_ = *round;
        if (!answer.replicated) raise(unconfirmed(answer, "the new count"));
        co_return round != nullptr;
    }

    std::int64_t count() const {
        const redis::Reply reply =
            run_blocking(exchange_or_throw(Mode::blocking, take_request({}, {}))).reply;
        if (says_lost(reply)) raise(loss());
        if (const auto* round = std::get_if<std::int64_t>(&reply.value())) {
            note_opened(*round);
            return 0;
        }
        closed_round_ = reply.array().at(1).integer();
        return reply.array().at(2).integer();
    }

private:
    std::string channel_of(const Claim& /*claim*/) const override { return latch_channel_; }

    void note_busy(const Claim& claim) const override { closed_round_ = std::stoll(claim.seen); }

    /// Another thread may have seen a later round meanwhile, which must not be forgotten.
    void note_opened(std::int64_t round) const {
        std::int64_t closed = closed_round_;
        if (closed <= round) closed_round_.compare_exchange_strong(closed, 0);
    }

    asio::awaitable<Hold> accept_grant(Mode /*mode*/, Claim /*claim*/, Time /*sent_at*/,
                                       const Answer& answer) const override {
        if (says_lost(answer.reply)) co_return loss();
        if (!answer.replicated) co_return unconfirmed(answer, "that the latch is open");
        note_opened(answer.reply.integer());
        co_return Access::hold(nullptr, Status::ok, {});
    }

    static bool says_lost(const redis::Reply& checked) {
        const auto* round = std::get_if<std::int64_t>(&checked.value());
        return round != nullptr && *round < 0;
    }

    Hold loss() const {
        return refuse(Status::lost, "Redis lost the latch, or it idled out, before it opened");
    }

    std::vector<std::string> keys() const {
        return {name(), label_key(), leases_key(), "seckill_lock_round:" + tagged(),
                "seckill_lock_opened:" + tagged()};
    }

    template <const std::string_view& Source, typename... Arguments>
    redis::Request request(const std::vector<std::string>& keys, const Arguments&... arguments) const {
        return std::move(redis::Request{}.call(
            script<lua::announce_lua, lua::clock_lua, lua::label_lua, lua::latch_state_lua, Source>(), keys,
            idle_limit_.count(), latch_channel_, sharded(), arguments...));
    }

    /// The round that was last seen closed and not yet open, or 0. If Redis loses everything, only this tells
    /// the latch from one that was never set.
    mutable std::atomic<std::int64_t> closed_round_ = 0;
    Millis idle_limit_;
    std::string latch_channel_;
};

namespace {

Status result_of_wait(const Hold& outcome) {
    const Status status = outcome.status();
    const bool is_fault = status != Status::ok && status != Status::lost && status != Status::timed_out &&
                          status != Status::cancelled;
    if (is_fault) raise(outcome);
    return status;
}

asio::awaitable<Status> explain_owning(std::shared_ptr<const LatchKind> latch) {
    co_return co_await latch->why_nothing_was_counted(Mode::async);
}

asio::awaitable<bool> set_owning(std::shared_ptr<const LatchKind> latch, std::int32_t count) {
    co_return co_await latch->try_set(Mode::async, count);
}

}  // namespace
}  // namespace detail

Latch::Latch(Client& client, std::string_view name, std::chrono::milliseconds idle_limit)
    : core_{std::make_shared<detail::LatchKind>(client, name, idle_limit)} {}

bool Latch::try_set_count(std::int32_t count) const {
    return detail::run_blocking(core_->try_set(detail::Mode::blocking, count));
}

std::int64_t Latch::count() const {
    return core_->count();
}

Status Latch::count_down() const noexcept {
    const Status status = core_->one_count().release();
    if (status != Status::lost) return status;
    try {
        return detail::run_blocking(core_->why_nothing_was_counted(detail::Mode::blocking));
    } catch (const std::exception&) {
        return Status::not_held;  // Out of memory. That nothing was counted is still true.
    }
}

Status Latch::wait(const Terms& terms) const {
    return detail::result_of_wait(detail::Access::lock(core_).acquire(terms));
}

boost::asio::awaitable<bool> async_try_set_count(const Latch& latch, std::int32_t count) {
    return detail::uncancellable(detail::set_owning(detail::Access::core(latch), count));
}

boost::asio::awaitable<Status> async_count_down(Latch latch) {
    const Status status = co_await async_release(detail::Access::core(latch)->one_count());
    if (status != Status::lost) co_return status;
    co_return co_await detail::uncancellable(detail::explain_owning(detail::Access::core(latch)));
}

boost::asio::awaitable<Status> async_wait(Latch latch, Terms terms) {
    const Lock opening = detail::Access::lock(detail::Access::core(latch));
    co_return detail::result_of_wait(co_await async_acquire(opening, std::move(terms)));
}

}  // namespace seckill::lock
