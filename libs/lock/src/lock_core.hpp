#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <utility>

#include <seckill/lock/hold.hpp>

#include "waker.hpp"

namespace seckill::lock::detail {

/// `Terms`, as of the moment of the call.
struct Attempt {
    Mode mode;
    Time deadline;
    std::stop_token cancel;
    std::shared_ptr<OwnedGrants> owner;
};

Attempt begin_attempt(Mode mode, const Terms& terms);

/// The implementation of a `Lock`. It handles re-entry and cancellation; each kind of lock adds `obtain`.
class LockCore {
public:
    LockCore(const LockCore&) = delete;
    LockCore& operator=(const LockCore&) = delete;
    virtual ~LockCore() = default;

    /// Equal for objects that stand for the same lock.
    [[nodiscard]] const std::string& identity() const { return identity_; }

    /// Enters the owner's grant again, or else obtains one.
    [[nodiscard]] asio::awaitable<Hold> acquire(const Attempt& attempt) const;

protected:
    LockCore(std::string identity, bool reentrant) : identity_{std::move(identity)}, reentrant_{reentrant} {}

    [[nodiscard]] virtual asio::awaitable<Hold> obtain(const Attempt& attempt) const = 0;

private:
    std::string identity_;
    bool reentrant_;
};

Hold cancelled();

/// Throws the `Error` that says why nothing was granted.
[[noreturn]] inline void raise(const Hold& refusal) {
    throw Error{refusal.status(), refusal.reason()};
}

/// Throws `Error` for a count of `what` that is less than `least`.
std::int32_t checked_count(std::string_view what, std::int32_t count, std::int32_t least = 1);

/// True if it was granted, false if it timed out. Throws `Error` otherwise.
bool granted_or_throw(const Hold& hold);

}  // namespace seckill::lock::detail
