#include "purchase/announcer.hpp"

#include "base/log.hpp"

namespace seckill::purchase {

bool Announcer::keep_active(Place sale, Clock::time_point now) {
    const auto found = active_until_.find(sale.sale);
    const auto left = found == active_until_.end() ? Clock::duration{} : found->second - now;
    if (left < announcement_lasts / 2) wanted_.insert(sale);
    return left > Clock::duration{} || failing_;
}

Task<bool> Announcer::sent() {
    Awaited<bool> announced;
    waiting_.push_back(&announced);
    send();
    co_return co_await announced;
}

void Announcer::send() {
    if (sending_ || wanted_.empty()) return;
    sending_ = true;
    in_flight_.swap(waiting_);
    std::vector<Place> sales{wanted_.begin(), wanted_.end()};
    wanted_.clear();
    redis::Request request;
    add_announcement(request, sales);
    redis_.send(std::move(request),
                [this, sales = std::move(sales), now = Clock::now()](const redis::Replies& replies) {
                    if (replies.front().failed())
                        log::warn("sales_not_announced", {{"cause", replies.front().error().message}});
                    finish(sales, now, !replies.front().failed());
                });
}

void Announcer::finish(const std::vector<Place>& sales, Clock::time_point sent_at, bool announced) {
    constexpr std::size_t capacity = 100'000;
    if (active_until_.size() >= capacity) active_until_.clear();
    for (const auto sale : sales) {
        if (announced) active_until_[sale.sale] = sent_at + announcement_lasts;
    }
    failing_ = !announced;
    sending_ = false;
    const auto waited = std::exchange(in_flight_, {});
    if (!waiting_.empty()) send();
    for (auto* waiter : waited) waiter->deliver(announced);
}

}  // namespace seckill::purchase
