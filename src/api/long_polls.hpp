#pragma once

#include <atomic>
#include <optional>
#include <unordered_map>
#include <variant>

#include "api/news_desk.hpp"
#include "base/task.hpp"

namespace seckill::api {

/// Where one event loop's long polls sleep until there is news of their buyer.
class LongPolls {
public:
    /// One long poll. News that comes while it is awake is kept for its next sleep.
    class Watch {
    public:
        /// With a sale, that sale's draw is news too.
        Watch(LongPolls& owner, BuyerId buyer, const std::atomic<bool>& abandoned,
              std::optional<SaleId> draw);
        Watch(const Watch&) = delete;
        ~Watch();

        /// Goes on at the next news, or within a quarter of a second after that time.
        Awaited<std::monostate> news_by(Clock::time_point time);
        /// The process is stopping, or the client has gone.
        [[nodiscard]] bool is_over() const { return owner_.has_ended_ || abandoned_; }

    private:
        friend LongPolls;

        LongPolls& owner_;
        BuyerId buyer_;
        const std::atomic<bool>& abandoned_;
        std::optional<SaleId> draw_;
        Clock::time_point until_;
        Awaited<std::monostate>* sleeper_ = nullptr;
        bool has_news_ = false;
    };

    LongPolls(boost::asio::io_context& loop, NewsDesk& desk, std::size_t most);

    [[nodiscard]] bool has_room_for(BuyerId buyer) const;
    /// Wakes all, and lets none sleep again.
    void end_all();

private:
    using Sleepers = std::vector<Awaited<std::monostate>*>;

    static Tasks::Started keep_time(Tasks& owner, LongPolls& self);
    static void give_news(Watch& watch, Sleepers& woken);
    void wake_if(const std::function<bool(const Watch&)>& is_due);
    void hear(const News& news);

    boost::asio::io_context& loop_;
    std::size_t most_;
    NewsDesk::Listener& listener_;
    std::unordered_multimap<BuyerId, Watch*> watches_;
    bool is_keeping_time_ = false;
    bool has_ended_ = false;
    Tasks tasks_;
};

}  // namespace seckill::api
