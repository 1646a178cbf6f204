#include "api/news_desk.hpp"

#include <algorithm>

#include "base/threads.hpp"
#include "orders/events.hpp"
#include "orders/line_events.hpp"
#include "store/redis/live_sale.hpp"

namespace seckill::api {

std::jthread NewsDesk::start(const StoreOptions& options) {
    return start_thread("news", [this, options](const std::stop_token& stop) {
        Stores stores{impatient(options, std::chrono::seconds{2}, std::chrono::seconds{1})};
        while (sleep_unless_stopped(stop, std::chrono::milliseconds{50})) step(stores);
    });
}

void NewsDesk::step(Stores& stores) {
    if (std::ranges::all_of(listeners_, [](const Listener& each) { return each.polls == 0; })) {
        cursor_.reset();
        return;
    }
    const auto news = std::make_shared<News>();
    try_and_log("news_not_read", [&] { read_feeds(stores, *news); });
    if (Clock::now() >= next_look_at_draws_) try_and_log("news_not_read", [&] { read_draws(stores, *news); });
    if (!news->concerns_everybody && news->buyers.empty() && news->drawn.empty()) return;
    for (const auto& listener : listeners_) listener.hear(news);
}

void NewsDesk::read_feeds(Stores& stores, News& news) {
    // Beyond this, it is quicker for every poll to look again.
    constexpr std::int64_t most_events = 100'000;
    Cursor last;
    stores.mysql.read([&] {
        last = {orders::last_sequence(stores.mysql, Feed::orders),
                orders::last_sequence(stores.mysql, Feed::line)};
        const auto [of_orders, of_line] =
            cursor_ ? std::pair{last.orders - cursor_->orders, last.line - cursor_->line}
                    : std::pair{most_events, most_events};
        news.concerns_everybody = of_orders < 0 || of_line < 0 || of_orders + of_line > most_events;
        if (news.concerns_everybody) return;
        if (of_orders > 0) {
            for (const auto& event : orders::read_bare_events(stores.mysql, cursor_->orders, of_orders))
                news.buyers.push_back(event.order.buyer);
        }
        if (of_line > 0) {
            for (const auto& event : orders::read_line_events(stores.mysql, cursor_->line, of_line))
                news.buyers.push_back(event.entry.buyer);
        }
    });
    cursor_ = last;
}

void NewsDesk::read_draws(Stores& stores, News& news) {
    std::set<SaleId> awaited;
    for (const auto& listener : listeners_) {
        const auto draws = listener.draws.get();
        awaited.insert(draws->begin(), draws->end());
    }
    if (awaited.empty()) return;
    // Redis is asked about at most a hundred a second.
    next_look_at_draws_ = Clock::now() + std::ssize(awaited) * std::chrono::milliseconds{10};
    const auto sales = try_locate(stores.redis, std::vector(awaited.begin(), awaited.end()));
    redis::Request request;
    for (const auto sale : sales) request.add("HGET", stores.redis.keys().of(sale, Key::sale), "drawn");
    const auto replies = stores.redis.try_execute(std::move(request));
    for (std::size_t at = 0; at < sales.size(); ++at) {
        if (!replies[at].failed() && !replies[at].is_nil() && replies[at].text() == "1")
            news.drawn.insert(sales[at].sale);
    }
}

}  // namespace seckill::api
