#include <seckill/lock/mutex.hpp>

#include "access.hpp"
#include "key_lock.hpp"
#include "script.hpp"

namespace seckill::lock::detail {
namespace {

/// A string that holds the holder's claim.
class SimpleKind final : public KeyLock {
public:
    SimpleKind(const Client& client, std::string_view key, Millis lease)
        : KeyLock{
              Access::core(client), key, {"simple", "seckill_lock_channel:", {.exclusive = true}}, lease} {}

    redis::Request take_request(const Claim& claim, const Attempt& /*attempt*/) const override {
        return call<lua::simple_take_lua>({name(), receipt(claim)}, claim.id, lease_millis());
    }

    redis::Request release_request(const Claim& claim) const override {
        return call<lua::announce_lua, lua::simple_release_lua>({name(), receipt(claim)}, claim.id,
                                                                claim.receipt_millis(), channel(), sharded());
    }

private:
    Renewal renewal(const Claim& claim) const override {
        return {&script<lua::simple_renew_lua>(), {name()}, claim.id};
    }
};

}  // namespace
}  // namespace seckill::lock::detail

seckill::lock::SimpleLock::SimpleLock(Client& client, std::string_view name, std::chrono::milliseconds lease,
                                      std::string_view prefix)
    : Lock{std::make_shared<detail::SimpleKind>(client, std::string{prefix} + detail::checked_name(name),
                                                lease)} {}
