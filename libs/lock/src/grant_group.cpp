#include "grant_group.hpp"

#include <algorithm>

namespace seckill::lock::detail {
namespace {

/// Turns the results of several releases into one, as soon as it is known.
struct ReleaseTally {
    std::size_t waiting;
    std::size_t needed;
    OnReleased done;
    Status failure = Status::lost;
    std::mutex mutex;

    void count(Status status) {
        const std::lock_guard guard{mutex};
        if (!done) return;
        if (status != Status::ok) failure = status;
        if (status == Status::ok && --needed == 0) return std::exchange(done, {})(Status::ok);
        if (--waiting == 0) done(failure);
    }
};

}  // namespace

void GrantGroup::CountLoss::operator()() const {
    // `loss_source` returns a copy, which matters: the holder's callback may destroy the group.
    if (--group->alive_ < group->needed_) group->loss_source().request_stop();
}

void GrantGroup::add(Hold hold) {
    // Callbacks are added and removed outside the mutex, because the holder's own may ask for it.
    std::list<Part> part;
    ++alive_;
    part.emplace_back(std::move(hold), *this);
    const std::lock_guard guard{mutex_};
    if (!released_) parts_.splice(parts_.end(), part);
}

void GrantGroup::release_later(const OnReleased& done) {
    std::list<Part> parts;
    {
        const std::lock_guard guard{mutex_};
        released_ = true;
        parts.swap(parts_);
    }
    if (parts.empty()) return done(Status::lost);
    const auto tally = std::make_shared<ReleaseTally>(parts.size(), needed_, done);
    for (Part& part : parts) {
        release_hold_later(std::move(part.hold), [tally](Status status) { tally->count(status); });
    }
}

bool GrantGroup::within_lease() const {
    const std::lock_guard guard{mutex_};
    const auto held =
        std::ranges::count(parts_, Status::ok, [](const Part& part) { return part.hold.status(); });
    return static_cast<std::size_t>(held) >= needed_;
}

}  // namespace seckill::lock::detail
