#include <seckill/redis/client.hpp>

#include <boost/asio/async_result.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "barriers.hpp"
#include "router.hpp"

namespace seckill::redis {

struct Client::Core {
    std::shared_ptr<Context> context;
    std::shared_ptr<Router> router = std::make_shared<Router>(context);
    std::shared_ptr<Barriers> barriers = std::make_shared<Barriers>(context, router);
};

Client::Client(const asio::any_io_executor& executor, Options options)
    : core_{std::make_shared<Core>(std::make_shared<Context>(executor, std::move(options)))} {}

Client::~Client() {
    close();
}

void Client::send(Request request, std::function<void(Replies)> done) {
    core_->router->send(make_call(std::move(request), std::move(done)));
}

asio::awaitable<Replies> Client::execute(Request request) {
    return asio::async_initiate<const asio::use_awaitable_t<>&, void(Replies)>(
        [core = core_](auto resume, Request commands) {
            core->router->send(make_call(std::move(commands), std::move(resume)));
        },
        asio::use_awaitable, std::move(request));
}

void Client::confirm(Origin origin, Replication replication, std::function<void(bool)> done) {
    core_->barriers->confirm(origin, replication, std::move(done));
}

asio::awaitable<bool> Client::replicated(Origin origin, Replication replication) {
    if (replication.replicas == 0) co_return true;
    const auto start = [core = core_, origin, replication](auto resume) {
        // std::function wants something that it can copy.
        auto shared = std::make_shared<decltype(resume)>(std::move(resume));
        core->barriers->confirm(origin, replication,
                                [shared](bool confirmed) { std::move (*shared)(confirmed); });
    };
    co_return co_await asio::async_initiate<const asio::use_awaitable_t<>&, void(bool)>(start,
                                                                                        asio::use_awaitable);
}

const ServerFacts* Client::facts(Origin origin) {
    return core_->router->facts(origin);
}

// The first PING only waits until the masters are known.
void Client::survey(std::function<void(std::vector<ServerFacts>)> done) {
    const auto router = core_->router;
    const auto ask_all = [router, context = core_->context,
                          done = std::move(done)](const Replies& /*first*/) {
        const auto masters = router->map().masters();
        if (masters.empty() || context->closed) return done({});
        Request pings;
        while (pings.size() < masters.size()) pings.add_keyless("PING");
        router->send_to_each_master(
            make_call(std::move(pings), [router, masters, done](const Replies& replies) {
                std::vector<ServerFacts> found;
                for (std::size_t at = 0; at < masters.size(); ++at) {
                    if (const auto* const facts = router->facts(replies[at].origin()))
                        found.push_back(*facts);
                }
                done(found.size() == masters.size() ? std::move(found) : std::vector<ServerFacts>{});
            }));
    };
    Request first;
    router->send(make_call(std::move(first.add_keyless("PING")), ask_all));
}

void Client::close() {
    core_->router->close();
}

}  // namespace seckill::redis
