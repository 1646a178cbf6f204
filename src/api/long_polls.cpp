#include "api/long_polls.hpp"

#include <algorithm>

#include <boost/asio/post.hpp>

#include "base/metrics.hpp"
#include "base/pause.hpp"

namespace seckill::api {
namespace {

/// Enough for several tabs, while one login cannot take the room of all.
constexpr std::size_t most_of_one_buyer = 16;

metrics::Gauge open_long_polls{
    {"long_polls", "Buyers' requests that wait for an order or an entry to change."}};

}  // namespace

LongPolls::Watch::Watch(LongPolls& owner, BuyerId buyer, const std::atomic<bool>& abandoned,
                        std::optional<SaleId> draw)
    : owner_{owner}, buyer_{buyer}, abandoned_{abandoned}, draw_{draw} {
    owner_.watches_.emplace(buyer, this);
    ++owner_.listener_.polls;
    ++open_long_polls;
    if (!std::exchange(owner_.is_keeping_time_, true)) keep_time(owner_.tasks_, owner_);
}

LongPolls::Watch::~Watch() {
    const auto [first, last] = owner_.watches_.equal_range(buyer_);
    owner_.watches_.erase(
        std::find_if(first, last, [this](const auto& each) { return each.second == this; }));
    --owner_.listener_.polls;
    --open_long_polls;
}

Awaited<std::monostate> LongPolls::Watch::news_by(Clock::time_point time) {
    return Awaited<std::monostate>{[&](Awaited<std::monostate>& news) {
        if (std::exchange(has_news_, false)) return news.deliver({});
        until_ = time;
        sleeper_ = &news;
    }};
}

LongPolls::LongPolls(boost::asio::io_context& loop, NewsDesk& desk, std::size_t most)
    : loop_{loop}, most_{most}, listener_{desk.add_listener([this](const std::shared_ptr<const News>& news) {
          boost::asio::post(loop_, [this, news] { hear(*news); });
      })} {}

bool LongPolls::has_room_for(BuyerId buyer) const {
    return watches_.size() < most_ && watches_.count(buyer) < most_of_one_buyer;
}

void LongPolls::end_all() {
    has_ended_ = true;
    hear({.concerns_everybody = true});
}

Tasks::Started LongPolls::keep_time(Tasks& /*owner*/, LongPolls& self) {
    while (!self.watches_.empty() && !self.has_ended_) {
        co_await pause_for(self.loop_, std::chrono::milliseconds{250});
        std::set<SaleId> draws;
        self.wake_if([&, now = Clock::now()](const Watch& watch) {
            if (watch.draw_) draws.insert(*watch.draw_);
            return watch.sleeper_ != nullptr && (watch.until_ <= now || watch.abandoned_);
        });
        self.listener_.draws.set(std::move(draws));
    }
    self.is_keeping_time_ = false;
}

/// A poll that goes on may end and change `watches_`, so the caller delivers to `woken` when it is through.
void LongPolls::give_news(Watch& watch, Sleepers& woken) {
    watch.has_news_ = watch.sleeper_ == nullptr;
    if (watch.sleeper_ != nullptr) woken.push_back(std::exchange(watch.sleeper_, nullptr));
}

void LongPolls::wake_if(const std::function<bool(const Watch&)>& is_due) {
    Sleepers woken;
    for (const auto& [buyer, watch] : watches_) {
        if (is_due(*watch)) give_news(*watch, woken);
    }
    for (auto* const sleeper : woken) sleeper->deliver({});
}

void LongPolls::hear(const News& news) {
    if (news.concerns_everybody || !news.drawn.empty()) {
        wake_if([&](const Watch& watch) {
            return news.concerns_everybody || (watch.draw_ && news.drawn.contains(*watch.draw_));
        });
    }
    Sleepers woken;
    for (const auto buyer : news.buyers) {
        const auto [first, last] = watches_.equal_range(buyer);
        for (const auto& each : std::ranges::subrange{first, last}) give_news(*each.second, woken);
    }
    for (auto* const sleeper : woken) sleeper->deliver({});
}

}  // namespace seckill::api
