#include "lock_core.hpp"

#include "access.hpp"
#include "grant.hpp"

namespace seckill::lock::detail {

Attempt begin_attempt(Mode mode, const Terms& terms) {
    return {.mode = mode,
            .deadline = after(Clock::now(), terms.wait),
            .cancel = terms.cancel,
            .owner = terms.owner ? Access::grants(*terms.owner) : std::make_shared<OwnedGrants>()};
}

asio::awaitable<Hold> LockCore::acquire(const Attempt& attempt) const {
    if (attempt.cancel.stop_requested()) co_return cancelled();
    if (reentrant_) {
        if (Hold again = attempt.owner->enter(identity_)) co_return again;
    }
    Hold hold = co_await obtain(attempt);
    if (!hold) co_return hold;
    if (attempt.cancel.stop_requested()) {
        co_await release_hold(std::move(hold), attempt.mode);
        co_return cancelled();
    }
    if (reentrant_) attempt.owner->add(identity_, Access::grant(hold));
    co_return hold;
}

Hold cancelled() {
    return refusal(Status::cancelled, "the acquisition was cancelled");
}

bool granted_or_throw(const Hold& hold) {
    if (!hold && hold.status() != Status::timed_out) raise(hold);
    return static_cast<bool>(hold);
}

std::int32_t checked_count(std::string_view what, std::int32_t count, std::int32_t least) {
    if (count >= least) return count;
    throw Error{Status::invalid_argument, "a count of " + std::string{what} + " must be at least " +
                                              std::to_string(least) + ", not " + std::to_string(count)};
}

}  // namespace seckill::lock::detail
