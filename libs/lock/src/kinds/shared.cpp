#include <seckill/lock/mutex.hpp>

#include "access.hpp"
#include "key_lock.hpp"
#include "script.hpp"

// Both sides of a read/write lock are fields of one hash, whose field `mode` says which side is in.
namespace seckill::lock::detail {
namespace {

/// Each reader also has a marker key, which expires with its own lease.
class ReaderKind final : public KeyLock {
public:
    ReaderKind(const Client& client, std::string_view name, std::optional<Millis> lease)
        : KeyLock{Access::core(client), name, {"reader", "redisson_rwlock:"}, lease} {}

    redis::Request take_request(const Claim& claim, const Attempt& attempt) const override {
        return call<lua::shared_take_lua>({name(), receipt(claim), marker(claim)}, claim.id, lease_millis(),
                                          owners_claim(attempt, "writer") + ":write");
    }

    redis::Request release_request(const Claim& claim) const override {
        return call<lua::announce_lua, lua::shared_release_lua>({name(), receipt(claim), marker(claim)},
                                                                claim.id, claim.receipt_millis(), channel(),
                                                                sharded(), tagged() + ':');
    }

private:
    Renewal renewal(const Claim& claim) const override {
        return {&script<lua::renew_lua>(), {name(), marker(claim)}, claim.id};
    }
    std::string marker(const Claim& claim) const { return tagged() + ':' + claim.id + ":rwlock_timeout:1"; }
};

class WriterKind final : public KeyLock {
public:
    WriterKind(const Client& client, std::string_view name, std::optional<Millis> lease)
        : KeyLock{Access::core(client), name, {"writer", "redisson_rwlock:"}, lease} {}

    redis::Request take_request(const Claim& claim, const Attempt& /*attempt*/) const override {
        return call<lua::shared_take_lua>({name(), receipt(claim)}, claim.id + ":write", lease_millis());
    }

    redis::Request release_request(const Claim& claim) const override {
        return call<lua::announce_lua, lua::shared_release_lua>({name(), receipt(claim)}, claim.id + ":write",
                                                                claim.receipt_millis(), channel(), sharded(),
                                                                tagged() + ':');
    }

private:
    Renewal renewal(const Claim& claim) const override {
        return {&script<lua::renew_lua>(), {name(), name()}, claim.id + ":write"};
    }

    asio::awaitable<Hold> obtain(const Attempt& attempt) const override {
        if (owners_claim(attempt, "reader").empty()) co_return co_await KeyLock::obtain(attempt);
        co_return refuse(Status::would_deadlock, "its owner holds the read side, which cannot be upgraded");
    }
};

}  // namespace
}  // namespace seckill::lock::detail

seckill::lock::SharedMutex::SharedMutex(Client& client, std::string_view name,
                                        std::optional<std::chrono::milliseconds> lease)
    : Lock{std::make_shared<detail::WriterKind>(client, name, lease)},
      reader_{detail::Access::lock(std::make_shared<detail::ReaderKind>(client, name, lease))} {}
