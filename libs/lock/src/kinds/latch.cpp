#include <seckill/lock/latch.hpp>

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
        return request<lua::latch_check_lua>({name(), label_key(), leases_key()}, claim.seen,
                                             longest_sleep.count());
    }

    redis::Request release_request(const Claim& claim) const override {
        return request<lua::latch_count_down_lua>({name(), label_key(), leases_key(), release_receipt(claim)},
                                                  receipt_life.count());
    }

    /// Releasing it counts down.
    Hold one_count() const { return hold_for({client().new_claim_id()}); }

    asio::awaitable<bool> try_set(Mode mode, std::int32_t count) const {
        auto set =
            request<lua::latch_set_lua>({name(), label_key(), leases_key()},
                                        checked_count("steps for a latch", count), client().new_claim_id());
        const Answer answer = co_await exchange_or_throw(mode, std::move(set));
        if (!answer.replicated)
            raise(refuse(Status::not_replicated, "too few replicas confirmed the new count"));
        co_return std::holds_alternative<std::int64_t>(answer.reply.value());
    }

    std::int64_t count() const {
        const redis::Reply reply =
            run_blocking(exchange_or_throw(Mode::blocking, take_request({}, {}))).reply;
        return std::holds_alternative<std::int64_t>(reply.value()) ? 0 : reply.array().at(2).integer();
    }

private:
    std::string channel_of(const Claim& /*claim*/) const override { return latch_channel_; }

    asio::awaitable<Hold> accept_grant(Mode /*mode*/, Claim /*claim*/, Time /*sent_at*/,
                                       const Answer& answer) const override {
        if (answer.replicated) co_return Access::hold(nullptr, Status::ok, {});
        co_return refuse(Status::not_replicated, "too few replicas confirmed that the latch is open");
    }

    template <const std::string_view& Source, typename... Arguments>
    redis::Request request(std::initializer_list<std::string_view> keys,
                           const Arguments&... arguments) const {
        return call<lua::announce_lua, lua::clock_lua, lua::label_lua, lua::latch_state_lua, Source>(
            keys, idle_limit_.count(), latch_channel_, sharded(), arguments...);
    }

    Millis idle_limit_;
    std::string latch_channel_;
};

namespace {

Status result_of_wait(const Hold& outcome) {
    const Status status = outcome.status();
    if (status != Status::ok && status != Status::timed_out && status != Status::cancelled) raise(outcome);
    return status;
}

/// A release that finds nothing is `lost` for a lock. A latch has no lease to lose.
Status result_of_count_down(Status released) {
    return released == Status::lost ? Status::not_held : released;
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
    return detail::result_of_count_down(core_->one_count().release());
}

Status Latch::wait(const Terms& terms) const {
    return detail::result_of_wait(detail::Access::lock(core_).acquire(terms));
}

boost::asio::awaitable<bool> async_try_set_count(const Latch& latch, std::int32_t count) {
    return detail::uncancellable(detail::set_owning(detail::Access::core(latch), count));
}

boost::asio::awaitable<Status> async_count_down(Latch latch) {
    co_return detail::result_of_count_down(co_await async_release(detail::Access::core(latch)->one_count()));
}

boost::asio::awaitable<Status> async_wait(Latch latch, Terms terms) {
    const Lock opening = detail::Access::lock(detail::Access::core(latch));
    co_return detail::result_of_wait(co_await async_acquire(opening, std::move(terms)));
}

}  // namespace seckill::lock
