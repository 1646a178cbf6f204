#include "group.hpp"

#include <algorithm>

namespace seckill::lock::detail {
namespace {

/// Turns the results of several releases into one.
class Tally {
public:
    Tally(std::size_t parts, std::size_t needed, Released done)
        : waiting_{parts}, needed_{needed}, done_{std::move(done)} {}

    void count(Status status) {
        const std::lock_guard guard{mutex_};
        if (!done_) return;
        --waiting_;
        if (status == Status::ok) {
            --needed_;
        } else {
            failure_ = status;
        }
        if (needed_ == 0 || waiting_ == 0) std::exchange(done_, {})(needed_ == 0 ? Status::ok : failure_);
    }

private:
    std::mutex mutex_;
    std::size_t waiting_;
    std::size_t needed_;
    Status failure_ = Status::lost;
    Released done_;
};

}  // namespace

void Group::CountLoss::operator()() const {
    // `loss` returns a copy, which matters: the holder's callback may destroy the group.
    if (--group->alive_ < group->needed_) group->loss().request_stop();
}

void Group::add(Hold hold) {
    // Callbacks are added and removed outside the mutex, because the holder's own may ask for it.
    std::list<Part> part;
    ++alive_;
    part.emplace_back(std::move(hold), *this);
    const std::lock_guard guard{mutex_};
    if (!given_back_) parts_.splice(parts_.end(), part);
}

void Group::give_back_later(const Released& done) {
    std::list<Part> parts;
    {
        const std::lock_guard guard{mutex_};
        given_back_ = true;
        parts.swap(parts_);
    }
    if (parts.empty()) return done(Status::lost);
    const auto tally = std::make_shared<Tally>(parts.size(), needed_, done);
    for (Part& part : parts) {
        release_later(std::move(part.hold), [tally](Status status) { tally->count(status); });
    }
}

bool Group::within_lease() const {
    const std::lock_guard guard{mutex_};
    const auto held =
        std::ranges::count(parts_, Status::ok, [](const Part& part) { return part.hold.status(); });
    return static_cast<std::size_t>(held) >= needed_;
}

}  // namespace seckill::lock::detail
