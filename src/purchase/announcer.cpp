#include "purchase/announcer.hpp"

#include "base/log.hpp"
#include "store/redis/ask.hpp"

namespace seckill::purchase {

Announcer::Announcer(boost::asio::io_context& loop, redis::Client& redis)
    : redis_{redis}, batcher_{loop, {}, /*busy=*/false, std::bind_front(&Announcer::send, this)} {}

bool Announcer::keep_active(KeyTag sale, Clock::time_point now) {
    const auto found = active_until_.find(sale.sale);
    const auto left = found == active_until_.end() ? Clock::duration{} : found->second - now;
    if (left < announcement_lasts / 2) due_.insert(sale);
    return left > Clock::duration{} || failing_;
}

void Announcer::announce() {
    if (!due_.empty()) batcher_.wake();
}

Task<std::vector<bool>> Announcer::send(std::span<const std::monostate> waiters) {
    constexpr std::size_t capacity = 100'000;
    const std::vector<KeyTag> sales(due_.begin(), due_.end());
    due_.clear();
    if (!sales.empty()) {
        redis::Request request;
        add_announcement(request, sales);
        const auto sent_at = Clock::now();
        const auto replies = co_await ask(redis_, std::move(request));
        failing_ = replies.front().failed();
        if (failing_) log::warn("sales_not_announced", {{"cause", replies.front().error().message}});
        if (active_until_.size() >= capacity) active_until_.clear();
        for (const auto sale : sales) {
            if (!failing_) active_until_[sale.sale] = sent_at + announcement_lasts;
        }
    }
    co_return std::vector<bool>(waiters.size(), !failing_);
}

}  // namespace seckill::purchase
