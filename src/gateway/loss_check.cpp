#include "gateway/loss_check.hpp"

#include <boost/asio/post.hpp>

#include "operations/lost_wins.hpp"
#include "operations/threads.hpp"

namespace seckill::gateway {

void LossCheck::add(const std::vector<domain::Win>& wins) {
    constexpr std::size_t capacity = 10'000;
    if (unchecked_.size() < capacity) unchecked_.insert(unchecked_.end(), wins.begin(), wins.end());
    resume();
}

void LossCheck::resume() {
    if (checking_ || unchecked_.empty()) return;
    checking_ = workers_.submit([this, wins = unchecked_](operations::Stores& stores) mutable {
        std::erase_if(wins, [&](const domain::Win& win) {
            return operations::attempt("win_not_checked", [&] { operations::report_if_lost(stores, win); });
        });
        boost::asio::post(loop_, [this, wins = std::move(wins)] {
            unchecked_.insert(unchecked_.end(), wins.begin(), wins.end());
            checking_ = false;
        });
    });
    if (checking_) unchecked_.clear();
}

}  // namespace seckill::gateway
