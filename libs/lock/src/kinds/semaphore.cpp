#include <seckill/lock/semaphore.hpp>

#include "access.hpp"
#include "key_lock.hpp"
#include "script.hpp"

namespace seckill::lock {
namespace detail {
namespace {

/// So many of the permits that a string counts.
class PermitsKind final : public KeyLock {
public:
    PermitsKind(const std::shared_ptr<ClientCore>& client, std::string_view name, std::int32_t count,
                std::int32_t least = 1)
        : KeyLock{client, name, kind_for(count)}, count_{checked_count("permits", count, least)} {}

    redis::Request take_request(const Claim& claim, const Attempt& /*attempt*/) const override {
        return call<lua::semaphore_take_lua>({name(), receipt(claim)}, count_, receipt_life.count());
    }

    redis::Request release_request(const Claim& claim) const override {
        return add(release_receipt(claim), "");
    }

    Hold adopt() const { return hold_for({client().new_claim_id()}); }

    bool try_set() const {
        const Answer answer =
            send(call<lua::announce_lua, lua::semaphore_set_lua>({name()}, count_, channel(), sharded()));
        if (!answer.replicated) raise(unconfirmed(answer, "the new count"));
        return std::holds_alternative<std::int64_t>(answer.reply.value());
    }

    std::int64_t available() const {
        const redis::Reply reply = send(redis::Request{}.add("GET", name())).reply;
        try {
            return reply.is_nil() ? 0 : reply.integer();
        } catch (const redis::Exception&) {
            raise(failure({redis::Fault::server, "WRONGTYPE it is not a count of permits"}));
        }
    }

private:
    static Kind kind_for(std::int32_t count) {
        return {.label = "permits" + std::to_string(count),
                .channel_prefix = "redisson_sc:",
                .reentrant = false,
                .leased = false};
    }

    redis::Request undo_request(const Claim& claim) const override { return add(receipt(claim), "taken"); }

    redis::Request add(const std::string& receipt_key, std::string_view if_receipt_is) const {
        return call<lua::announce_lua, lua::semaphore_release_lua>(
            {name(), receipt_key}, count_, receipt_life.count(), channel(), sharded(), if_receipt_is);
    }

    Answer send(redis::Request request) const {
        return run_blocking(exchange_or_throw(Mode::blocking, std::move(request)));
    }

    std::int32_t count_;
};

}  // namespace
}  // namespace detail

Semaphore::Semaphore(Client& client, std::string_view name)
    : client_{detail::Access::core(client)}, name_{detail::PermitsKind{client_, name, 1}.name()} {}

bool Semaphore::try_set_permits(std::int32_t count) const {
    return detail::PermitsKind{client_, name_, count, /*least=*/0}.try_set();
}

std::int64_t Semaphore::available() const {
    return detail::PermitsKind{client_, name_, 1}.available();
}

Lock Semaphore::permits(std::int32_t count) const {
    return detail::Access::lock(std::make_shared<detail::PermitsKind>(client_, name_, count));
}

bool Semaphore::acquire_within(std::chrono::milliseconds wait, std::int32_t count) const {
    Hold hold = permits(count).acquire({.wait = wait});
    return detail::granted_or_throw(hold) && detail::Access::detach(hold) != nullptr;
}

Status Semaphore::release(std::int32_t count) const noexcept {
    return count < 1 ? Status::invalid_argument : adopt(count).release();
}

Hold Semaphore::adopt(std::int32_t count) const {
    return std::make_shared<detail::PermitsKind>(client_, name_, count)->adopt();
}

}  // namespace seckill::lock
