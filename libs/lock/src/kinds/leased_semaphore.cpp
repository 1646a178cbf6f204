#include <seckill/lock/semaphore.hpp>

#include "access.hpp"
#include "key_lock.hpp"
#include "script.hpp"

namespace seckill::lock {
namespace detail {
namespace {

/// Each is a member of a sorted set, which every script of the claim goes through.
constexpr std::int32_t most_permits_at_once = 1000;

/// `count` permits of a pool of `size`. leased_pool.lua describes the keys.
class LeasedPermitsKind final : public KeyLock {
public:
    LeasedPermitsKind(const std::shared_ptr<ClientCore>& client, std::string_view name, std::int32_t size,
                      std::optional<Millis> lease, std::int32_t count)
        : KeyLock{client, name, kind_for(count), lease},
          size_{checked_count("permits", size)},
          count_{checked_count("permits", count)},
          fixed_lease_{lease} {
        const std::int32_t most = std::min(size, most_permits_at_once);
        if (count > most) {
            throw Error{Status::invalid_argument, "at most " + std::to_string(most) +
                                                      " permits of this pool can be taken at once, not " +
                                                      std::to_string(count)};
        }
    }

    redis::Request take_request(const Claim& claim, const Attempt& /*attempt*/) const override {
        return call<lua::announce_lua, lua::clock_lua, lua::label_lua, lua::leased_pool_lua,
                    lua::leased_inspect_lua, lua::leased_take_lua>(
            {name(), leases_key(), label_key(), receipt(claim)}, size_, channel(), sharded(),
            with_count(claim), lease_millis(), longest_sleep.count());
    }

    redis::Request release_request(const Claim& claim) const override {
        return call<lua::announce_lua, lua::label_lua, lua::leased_pool_lua, lua::leased_release_lua>(
            {name(), leases_key(), label_key(), receipt(claim)}, with_count(claim), claim.receipt_millis(),
            channel(), sharded());
    }

    Lock resized(std::int32_t count) const {
        return Access::lock(
            std::make_shared<LeasedPermitsKind>(shared_client(), name(), size_, fixed_lease_, count));
    }

    std::int64_t available() const { return count_free(/*keep=*/false).reply.array().at(0).integer(); }

    void make_permanent() const {
        const Answer answer = count_free(/*keep=*/true);
        if (!answer.replicated) raise(unconfirmed(answer, "the pool"));
    }

private:
    static Kind kind_for(std::int32_t count) {
        return {.label = "leased" + std::to_string(count),
                .channel_prefix = "redisson_sc:",
                .interest = {.permits = count},
                .reentrant = false,
                .when_busy = "too few of its permits are free"};
    }

    Renewal renewal(const Claim& claim) const override {
        return {&script<lua::clock_lua, lua::label_lua, lua::leased_pool_lua, lua::leased_renew_lua>(),
                {name(), leases_key(), label_key()},
                with_count(claim)};
    }

    Answer count_free(bool keep) const {
        auto request = call<lua::announce_lua, lua::clock_lua, lua::label_lua, lua::leased_inspect_lua,
                            lua::leased_count_lua>({name(), leases_key(), label_key()}, size_, channel(),
                                                   sharded(), keep);
        return run_blocking(exchange_or_throw(Mode::blocking, std::move(request)));
    }

    std::string with_count(const Claim& claim) const { return std::to_string(count_) + '/' + claim.id; }

    std::int32_t size_;
    std::int32_t count_;
    std::optional<Millis> fixed_lease_;
};

const LeasedPermitsKind& pool_of(const LeasedSemaphore& semaphore) {
    return static_cast<const LeasedPermitsKind&>(*Access::core(semaphore));
}

}  // namespace
}  // namespace detail

LeasedSemaphore::LeasedSemaphore(Client& client, std::string_view name, std::int32_t size,
                                 std::optional<std::chrono::milliseconds> lease)
    : Lock{std::make_shared<detail::LeasedPermitsKind>(detail::Access::core(client), name, size, lease, 1)} {}

Lock LeasedSemaphore::permits(std::int32_t count) const {
    return detail::pool_of(*this).resized(count);
}

std::int64_t LeasedSemaphore::available() const {
    return detail::pool_of(*this).available();
}

void LeasedSemaphore::make_permanent() const {
    detail::pool_of(*this).make_permanent();
}

}  // namespace seckill::lock
