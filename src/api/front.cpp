#include "api/front.hpp"

#include "api/dispatcher.hpp"
#include "api/long_polls.hpp"
#include "api/order_batches.hpp"
#include "api/public_pages.hpp"

namespace seckill::api {

struct Front::Parts {
    Options options;
    std::atomic<bool> stopping{false};
    purchase::ProcessParts process{
        .limits = purchase::Limits{options.rates},
        .workers = {"buyers", options.gateway ? 4 : 0, options.stores},
        .impatient_workers = {"rows", options.gateway ? 2 * static_cast<int>(options.server.threads) : 0,
                              with_timeout(options.stores, std::chrono::seconds{2})}};
    std::jthread ban_follower =
        options.gateway ? login::start_following_bans(options.stores, process.bans) : std::jthread{};
    Lanes lanes{options.gateway ? static_cast<int>(options.server.threads) : 0, options.stores};
    NewsDesk news;
    http::Server server{options.server,
                        [this](boost::asio::io_context& loop) { return application_for(loop); }};
    std::jthread news_follower = options.gateway ? news.start(options.stores) : std::jthread{};

    http::Application application_for(boost::asio::io_context& loop) {
        const auto gateway =
            options.gateway ? std::make_shared<purchase::Gateway>(loop, *options.gateway, process) : nullptr;
        // Whatever the questions do, some connections are left for purchases.
        const auto connections = http::Server::connections_per_loop(options.server);
        const auto turns = std::make_shared<Turns>(loop, connections / 8);
        const auto long_polls = std::make_shared<LongPolls>(loop, news, connections * 4 / 5);
        const auto dispatcher = std::make_shared<Dispatcher>(
            Context{loop, options.site, gateway, process, lanes, std::make_shared<OrderBatches>(loop, lanes),
                    turns, long_polls,
                    std::make_shared<PublicPages>(loop, options.site, gateway.get(), process.workers, *turns),
                    stopping});
        return {.handle = std::bind_front(&Dispatcher::handle, dispatcher),
                .may_send_large_body = std::bind_front(&Dispatcher::may_send_large_body, dispatcher),
                .refuse = std::bind_front(&Dispatcher::refuse_unreadable, dispatcher),
                .finish =
                    [gateway, long_polls] {
                        long_polls->end_all();
                        if (gateway) gateway->stop_waiting_for_permits();
                    },
                .close =
                    [gateway] {
                        if (gateway) gateway->close();
                    }};
    }
};

Front::Front(Options options) : parts_{new Parts{std::move(options)}} {}

Front::~Front() {
    parts_->stopping = true;
    parts_->server.drain();
    parts_->process.workers.stop();
    parts_->process.impatient_workers.stop();
    parts_->lanes.stop();
}

void Front::reload(const Options& options) {
    auto& current = parts_->options;
    current.site.webhook_names.set(*options.site.webhook_names.get());
    parts_->server.while_paused([&] {
        current.site.tokens = options.site.tokens;
        current.site.origins = options.site.origins;
        parts_->process.limits.change(options.rates);
        if (!current.gateway || !options.gateway) return;
        current.gateway->backlog.set(options.gateway->backlog);
        current.gateway->sale_rate.set(options.gateway->sale_rate);
        current.gateway->max_waiting.set(options.gateway->max_waiting);
    });
}

std::uint16_t Front::port() const {
    return parts_->server.port();
}

}  // namespace seckill::api
