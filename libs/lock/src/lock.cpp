#include <seckill/lock/lock.hpp>

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "access.hpp"
#include "lock_core.hpp"

namespace seckill::lock {
namespace {

/// The holds that `Lock::lock` made on one thread: a stack for each lock.
class ThreadHolds {
public:
    /// Kept behind a plain pointer, because destructors of statics may lock after thread-locals are
    /// destroyed.
    static ThreadHolds& mine() {
        struct ClearAtExit {
            ~ClearAtExit() { delete std::exchange(current_, nullptr); }
        };
        if (current_ == nullptr) {
            current_ = new ThreadHolds;
            thread_local const ClearAtExit clear;
        }
        return *current_;
    }

    static const Hold& latest(const std::string& identity) {
        static const Hold& none = *new Hold;
        if (current_ == nullptr) return none;
        const auto stack = current_->stacks_.find(identity);
        return stack == current_->stacks_.end() ? none : stack->second.back();
    }

    static Hold pop(const std::string& identity) {
        if (current_ == nullptr) return {};
        const auto stack = current_->stacks_.find(identity);
        if (stack == current_->stacks_.end()) return {};
        Hold hold = std::move(stack->second.back());
        stack->second.pop_back();
        if (stack->second.empty()) current_->stacks_.erase(stack);
        return hold;
    }

    void push(const std::string& identity, Hold hold) { stacks_[identity].push_back(std::move(hold)); }

    const Owner owner;

private:
    static inline thread_local ThreadHolds* current_ = nullptr;
    std::unordered_map<std::string, std::vector<Hold>> stacks_;
};

}  // namespace

Owner Owner::this_thread() {
    return ThreadHolds::mine().owner;
}

Hold Lock::acquire(const Terms& terms) const {
    const detail::Attempt attempt = detail::begin_attempt(detail::Mode::blocking, terms);
    Hold hold = detail::run_blocking(core_->acquire(attempt));
    detail::Access::may_block(hold) = true;
    return hold;
}

bool Lock::lock_within(std::chrono::milliseconds wait) const {
    Hold hold = acquire({.wait = wait, .owner = Owner::this_thread()});
    if (!detail::granted_or_throw(hold)) return false;
    ThreadHolds::mine().push(core_->identity(), std::move(hold));
    return true;
}

Status Lock::unlock() const noexcept {
    return ThreadHolds::pop(core_->identity()).release();
}

bool Lock::held() const noexcept {
    return ThreadHolds::latest(core_->identity()).status() == Status::ok;
}

std::stop_token Lock::lost() const noexcept {
    return ThreadHolds::latest(core_->identity()).lost();
}

std::int64_t Lock::fence() const noexcept {
    return ThreadHolds::latest(core_->identity()).fence();
}

}  // namespace seckill::lock
