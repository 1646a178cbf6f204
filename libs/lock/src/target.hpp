#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <utility>

#include <seckill/lock/hold.hpp>

#include "bell.hpp"

namespace seckill::lock::detail {

/// `Terms`, as of the moment of the call.
struct Attempt {
    Mode mode;
    Time deadline;
    std::stop_token cancel;
    std::shared_ptr<Holdings> owner;
};

Attempt begin_attempt(Mode mode, const Terms& terms);

/// What stands behind a `Lock`.
class Target {
public:
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    virtual ~Target() = default;

    /// Equal for targets that are the same lock.
    [[nodiscard]] const std::string& identity() const { return identity_; }

    /// Enters the owner's grant again, or else obtains one.
    [[nodiscard]] asio::awaitable<Hold> acquire(const Attempt& attempt) const;

protected:
    Target(std::string identity, bool reentrant) : identity_{std::move(identity)}, reentrant_{reentrant} {}

    [[nodiscard]] virtual asio::awaitable<Hold> obtain(const Attempt& attempt) const = 0;

private:
    std::string identity_;
    bool reentrant_;
};

Hold cancelled();

/// True if it was granted, false if it timed out. Throws `Error` otherwise.
bool granted_or_throw(const Hold& hold);

}  // namespace seckill::lock::detail
