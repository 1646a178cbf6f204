#include "purchase/permit_queue.hpp"

namespace seckill::purchase {

Task<bool> PermitQueue::wait_until(Clock::time_point turn) {
    if (turn > last_turn_) co_return false;
    Awaited<bool> permitted;
    waiters_.push_back({turn, &permitted});
    if (waiters_.size() == 1) release_due();
    co_return co_await permitted;
}

void PermitQueue::close_after(Clock::time_point last_turn) {
    last_turn_ = last_turn;
    for (; !waiters_.empty() && waiters_.back().turn > last_turn; waiters_.pop_back()) {
        waiters_.back().permitted->deliver(false);
    }
    if (waiters_.empty()) timer_.cancel();
}

void PermitQueue::release_due() {
    for (const auto now = Clock::now(); !waiters_.empty() && waiters_.front().turn <= now;
         waiters_.pop_front()) {
        waiters_.front().permitted->deliver(true);
    }
    if (waiters_.empty()) return;
    timer_.expires_at(waiters_.front().turn);
    timer_.async_wait([this](boost::system::error_code cancelled) {
        if (!cancelled) release_due();
    });
}

}  // namespace seckill::purchase
