#include <seckill/redis/blocking.hpp>

#include <optional>

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>

#include <seckill/redis/client.hpp>
#include <seckill/redis/subscriber.hpp>

#include "master_directory.hpp"

namespace seckill::redis {
namespace {

/// An event loop that runs only while its owner waits for something.
class OnDemandLoop {
public:
    asio::any_io_executor executor() { return io_.get_executor(); }

    /// Handles what happened since it last ran, such as a server closing an idle connection.
    void catch_up() { io_.poll(); }

    template <typename Condition>
    void run_until(Condition done) {
        while (!done()) io_.run_one();
    }

    template <typename Condition>
    void run_until(Condition done, std::chrono::milliseconds timeout) {
        // Any longer, and the deadline could overflow.
        const auto deadline =
            Clock::now() + std::min<std::chrono::milliseconds>(timeout, std::chrono::years{1});
        while (!done() && Clock::now() < deadline) io_.run_one_until(deadline);
    }

private:
    asio::io_context io_{1};
    asio::executor_work_guard<asio::io_context::executor_type> work_{io_.get_executor()};
};

}  // namespace

struct BlockingClient::Loop {
    explicit Loop(Options with) : options{std::move(with)}, client{events.executor(), options} {}

    /// Starts an operation and waits for what it hands its callback.
    template <typename Result, typename Start>
    Result await(Start start) {
        std::optional<Result> result;
        events.catch_up();
        start([&result](Result value) { result = std::move(value); });
        events.run_until([&] { return result.has_value(); });
        return std::move(*result);
    }

    Options options;
    OnDemandLoop events;
    Client client;
};

BlockingClient::BlockingClient(Options options) : loop_{std::make_unique<Loop>(std::move(options))} {}

BlockingClient::~BlockingClient() = default;

Replies BlockingClient::execute(Request request) {
    return loop_->await<Replies>([&](auto done) { loop_->client.send(std::move(request), done); });
}

bool BlockingClient::replicated(Origin origin, Replication replication) {
    if (replication.replicas == 0) return true;
    return loop_->await<bool>([&](auto done) { loop_->client.confirm(origin, replication, done); });
}

const ServerFacts* BlockingClient::facts(Origin origin) {
    return loop_->client.facts(origin);
}

std::vector<ServerFacts> BlockingClient::survey() {
    return loop_->await<std::vector<ServerFacts>>([&](auto done) { loop_->client.survey(done); });
}

std::vector<Address> BlockingClient::masters() {
    MasterDirectory directory{std::make_shared<Context>(loop_->events.executor(), loop_->options), [] {}};
    loop_->events.run_until([&] { return directory.start_and_check() != MasterDirectory::State::searching; });
    if (directory.map().empty()) throw Exception{{Fault::not_sent, directory.failure()}};
    return directory.map().masters();
}

struct BlockingSubscriber::Loop {
    explicit Loop(Options options) : subscriber{events.executor(), watched(std::move(options)), handlers()} {}

    Options watched(Options options) {
        options.on_connection = [this, tell = options.on_connection](const Address& address, bool connected,
                                                                     std::string_view detail) {
            tried = tried || !connected;
            if (tell) tell(address, connected, detail);
        };
        return options;
    }

    Subscriber::Handlers handlers() {
        return {
            .on_subscribed = [this](std::string_view) { tried = true; },
            .on_message = [this](std::string_view,
                                 std::string_view message) { messages.emplace_back(message); },
        };
    }

    OnDemandLoop events;
    std::vector<std::string> messages;
    bool tried = false;  ///< The first attempt to subscribe has succeeded or failed.
    Subscriber subscriber;
};

BlockingSubscriber::BlockingSubscriber(Options options, std::string channel) {
    const auto patience = options.connect_timeout + options.reply_timeout;
    loop_ = std::make_unique<Loop>(std::move(options));
    loop_->subscriber.subscribe(std::move(channel));
    loop_->events.run_until([this] { return loop_->tried; }, patience);
}

BlockingSubscriber::~BlockingSubscriber() = default;

std::vector<std::string> BlockingSubscriber::receive(std::chrono::milliseconds timeout) {
    loop_->events.catch_up();
    loop_->events.run_until([this] { return !loop_->messages.empty(); }, timeout);
    return std::exchange(loop_->messages, {});
}

}  // namespace seckill::redis
