#include "purchase/loss_check.hpp"

#include "base/threads.hpp"

namespace seckill::purchase {

void LossCheck::remember(const Claim& last_win) {
    if (last_wins_.size() >= capacity) last_wins_.clear();
    last_wins_[last_win.sale] = last_win;
}

void LossCheck::notice(const redis::Reply& reply) {
    if (reply.failed() || reply.origin() == redis::Origin::none || connections_.contains(reply.origin()))
        return;
    if (connections_.size() >= capacity) connections_.clear();
    connections_.insert(reply.origin());
    for (const auto& [sale, win] : std::exchange(last_wins_, {})) {
        if (unchecked_.size() < capacity) unchecked_.push_back(win);
    }
    resume();
}

void LossCheck::resume() {
    if (checking_ || unchecked_.empty()) return;
    checking_ = workers_.submit([this, wins = unchecked_](Stores& stores) mutable {
        std::erase_if(wins, [&](const Claim& win) {
            return try_and_log("win_not_checked", [&] { check_(stores, win); });
        });
        boost::asio::post(loop_, [this, wins = std::move(wins)] {
            unchecked_.insert(unchecked_.end(), wins.begin(), wins.end());
            checking_ = false;
        });
    });
    if (checking_) unchecked_.clear();
}

}  // namespace seckill::purchase
