#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include <seckill/lock/status.hpp>

namespace seckill::lock {

namespace detail {
struct Access;
class Grant;
class OwnedGrants;
}  // namespace detail

/// Whom a lock is granted to. An owner may take again what it holds; copies are the same owner.
class Owner {
public:
    /// A new owner, unlike any other.
    Owner();
    /// The owner that `Lock::lock` and its relatives use.
    static Owner this_thread();

private:
    friend detail::Access;
    std::shared_ptr<detail::OwnedGrants> grants_;
};

inline constexpr std::chrono::milliseconds forever = std::chrono::milliseconds::max();

/// The terms of one acquisition.
struct Terms {
    /// Zero: one try.
    std::chrono::milliseconds wait = forever;
    std::stop_token cancel{};
    /// None: a new owner, so that the acquisition excludes every other.
    std::optional<Owner> owner{};
};

/// The outcome of an acquisition and, if it was granted, the duty to release. It may move between threads.
class [[nodiscard]] Hold {
public:
    Hold() = default;
    Hold(Hold&& other) noexcept;
    Hold& operator=(Hold&& other) noexcept;
    /// Releases. A hold that came from `async_acquire` does so in the background, without blocking.
    ~Hold();

    /// Whether it was granted and is not yet released.
    explicit operator bool() const noexcept { return grant_ != nullptr; }
    /// `ok` while the lock is provably held, by the clock at this call. Otherwise, why it is not.
    [[nodiscard]] Status status() const noexcept;
    /// Why it was not granted, as a sentence.
    [[nodiscard]] const std::string& reason() const noexcept { return reason_; }

    /// Stopped when the lock is found gone, or with a tenth of an unrenewed lease still to run; already
    /// stopped if nothing is held. Callbacks run on the client's thread and must not block.
    [[nodiscard]] std::stop_token lost() const noexcept;
    /// Greater than that of every earlier grant of this name, also after Redis has lost data. It needs 64
    /// bits. 0 if this kind of lock has none.
    [[nodiscard]] std::int64_t fence() const noexcept;

    /// Returns `ok`, `not_held`, `lost`, or a fault. After `unavailable` the client goes on trying.
    Status release() noexcept;

private:
    friend detail::Access;
    std::shared_ptr<detail::Grant> grant_;
    Status status_ = Status::not_held;
    std::string reason_;
    bool may_block_ = false;
};

}  // namespace seckill::lock
