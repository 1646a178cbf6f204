#include <vector>

#include <seckill/lock/mutex.hpp>

#include "access.hpp"
#include "grant_group.hpp"
#include "lock_core.hpp"

namespace seckill::lock {
namespace detail {
namespace {

constexpr std::size_t most_members = 1000;

/// Waits for one member, then tries the others. If one is busy, it lets go of all and waits for that one.
class AllOf final : public LockCore {
public:
    using Members = std::vector<std::shared_ptr<const LockCore>>;

    // It needs no re-entry of its own, because its members are entered again.
    explicit AllOf(Members members) : LockCore{identity_of(members), false}, members_{std::move(members)} {}

private:
    static std::string identity_of(const Members& members) {
        std::string identity = "all";
        for (const auto& member : members) {
            identity += ':' + std::to_string(member->identity().size()) + ':' + member->identity();
        }
        return identity;
    }

    [[nodiscard]] asio::awaitable<Hold> obtain(const Attempt& attempt) const override {
        Attempt at_once = attempt;
        at_once.deadline = Time{};
        for (std::size_t first = 0;;) {
            std::vector<Hold> holds;
            do {
                const auto& member = members_[(first + holds.size()) % members_.size()];
                holds.push_back(co_await member->acquire(holds.empty() ? attempt : at_once));
            } while (holds.back() && holds.size() < members_.size());
            if (holds.back()) co_return combine(std::move(holds));

            Hold busy = std::move(holds.back());
            holds.pop_back();
            for (Hold& hold : holds) co_await release_hold(std::move(hold), attempt.mode);

            const bool worth_waiting = busy.status() == Status::timed_out ||
                                       busy.status() == Status::unavailable ||
                                       busy.status() == Status::not_replicated;
            if (holds.empty() || !worth_waiting || Clock::now() >= attempt.deadline) co_return busy;
            first = (first + holds.size()) % members_.size();
            // Two callers who took the members in opposite orders must not go on missing each other in step.
            Waker waker;
            co_await waker.wait(attempt.mode, Clock::now() + jittered(Millis{1}));
        }
    }

    static Hold combine(std::vector<Hold> holds) {
        const auto group = std::make_shared<GrantGroup>(holds.size());
        for (Hold& hold : holds) group->add(std::move(hold));
        Hold all = granted(group);
        if (all.status() == Status::ok) return all;
        return refusal(Status::lost, "the lease of one lock ran out before the others were granted");
    }

    Members members_;
};

std::shared_ptr<const LockCore> all_of(const std::vector<Lock>& locks) {
    if (locks.empty() || locks.size() > most_members) {
        throw Error{Status::invalid_argument,
                    "a multi-lock needs from 1 to " + std::to_string(most_members) + " locks"};
    }
    AllOf::Members members;
    members.reserve(locks.size());
    for (const Lock& lock : locks) members.push_back(Access::core(lock));
    return std::make_shared<AllOf>(std::move(members));
}

}  // namespace
}  // namespace detail

MultiLock::MultiLock(const std::vector<Lock>& locks) : Lock{detail::all_of(locks)} {}

}  // namespace seckill::lock
