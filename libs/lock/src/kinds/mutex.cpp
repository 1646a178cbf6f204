#include <seckill/lock/mutex.hpp>

#include "access.hpp"
#include "key_lock.hpp"
#include "script.hpp"

namespace seckill::lock::detail {
namespace {

/// A hash whose only field is the holder's claim.
class MutexKind final : public KeyLock {
public:
    MutexKind(const Client& client, std::string_view name, const MutexOptions& options)
        : KeyLock{Access::core(client),
                  name,
                  {"mutex", "redisson_lock__channel:", {.exclusive = true}},
                  options.lease},
          fenced_{options.fenced} {}

    redis::Request take_request(const Claim& claim, const Attempt& /*attempt*/) const override {
        if (!fenced_) return take({name(), receipt(claim)}, claim);
        return take({name(), receipt(claim), "redisson_lock_token:" + tagged()}, claim);
    }

    redis::Request release_request(const Claim& claim) const override {
        return call<lua::announce_lua, lua::mutex_release_lua>({name(), receipt(claim)}, claim.id,
                                                               claim.receipt_millis(), channel(), sharded());
    }

private:
    redis::Request take(std::initializer_list<std::string_view> keys, const Claim& claim) const {
        return call<lua::fence_lua, lua::mutex_take_lua>(keys, claim.id, lease_millis());
    }

    bool fenced_;
};

}  // namespace
}  // namespace seckill::lock::detail

seckill::lock::Mutex::Mutex(Client& client, std::string_view name, const MutexOptions& options)
    : Lock{std::make_shared<detail::MutexKind>(client, name, options)} {}
