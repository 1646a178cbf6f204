#include "target.hpp"

#include "access.hpp"
#include "grant.hpp"

namespace seckill::lock::detail {

Attempt begin_attempt(Mode mode, const Terms& terms) {
    return {.mode = mode,
            .deadline = after(Clock::now(), terms.wait),
            .cancel = terms.cancel,
            .owner = terms.owner ? Access::holdings(*terms.owner) : std::make_shared<Holdings>()};
}

asio::awaitable<Hold> Target::acquire(const Attempt& attempt) const {
    if (attempt.cancel.stop_requested()) co_return cancelled();
    if (reentrant_) {
        if (Hold again = attempt.owner->enter(identity_)) co_return again;
    }
    Hold hold = co_await obtain(attempt);
    if (!hold) co_return hold;
    if (attempt.cancel.stop_requested()) {
        co_await release(std::move(hold), attempt.mode);
        co_return cancelled();
    }
    if (reentrant_) attempt.owner->add(identity_, Access::grant(hold));
    co_return hold;
}

Hold cancelled() {
    return refusal(Status::cancelled, "the acquisition was cancelled");
}

bool granted_or_throw(const Hold& hold) {
    if (hold) return true;
    if (hold.status() == Status::timed_out) return false;
    throw Error{hold.status(), hold.reason()};
}

}  // namespace seckill::lock::detail
