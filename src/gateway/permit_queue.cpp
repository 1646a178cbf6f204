#include "gateway/permit_queue.hpp"

namespace seckill::gateway {

void PermitQueue::add(Clock::time_point turn, Purchase purchase) {
    if (turn > last_turn_) {
        handlers_.turned_away(purchase);
        return;
    }
    waiters_.push_back({turn, std::move(purchase)});
    if (waiters_.size() == 1) release_due();
}

void PermitQueue::close_after(Clock::time_point last_turn) {
    last_turn_ = last_turn;
    for (; !waiters_.empty() && waiters_.back().turn > last_turn; waiters_.pop_back()) {
        handlers_.turned_away(waiters_.back().purchase);
    }
    if (waiters_.empty()) timer_.cancel();
}

void PermitQueue::release_due() {
    for (const auto now = Clock::now(); !waiters_.empty() && waiters_.front().turn <= now;
         waiters_.pop_front()) {
        handlers_.due(waiters_.front().purchase);
    }
    if (waiters_.empty()) return;
    timer_.expires_at(waiters_.front().turn);
    timer_.async_wait([this](boost::system::error_code cancelled) {
        if (!cancelled) release_due();
    });
}

}  // namespace seckill::gateway
