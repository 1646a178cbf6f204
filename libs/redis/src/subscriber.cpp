#include <seckill/redis/subscriber.hpp>

#include <algorithm>
#include <list>
#include <map>

#include "directory.hpp"
#include "feed.hpp"
#include "wire.hpp"

namespace seckill::redis {

/// Keeps each wanted channel subscribed at the master that serves it. Whatever goes wrong only takes
/// channels off their feed; `place` alone puts them back.
class Subscriber::Core : public std::enable_shared_from_this<Core> {
public:
    Core(std::shared_ptr<Context> context, Handlers handlers)
        : context_{std::move(context)},
          handlers_{std::move(handlers)},
          directory_{context_, [this] { heard_news(); }},
          retry_{context_->executor, [this] { place_all(); }} {}

    void subscribe(std::string name) {
        if (context_->closed) return;
        const auto [channel, added] = channels_.try_emplace(std::move(name));
        if (added) place(channel->first, channel->second);
    }

    void unsubscribe(std::string_view name) {
        const auto channel = channels_.find(name);
        if (channel == channels_.end()) return;
        release(channel->first, channel->second);
        channels_.erase(channel);
    }

    void close() {
        if (std::exchange(context_->closed, true)) return;
        directory_.close();
        retry_.stop();
        channels_.clear();
        for (auto& feed : feeds_) feed.close();
        // The caller may be a handler, with one of our feeds below it on the stack.
        asio::post(context_->executor, [keep_alive = shared_from_this()] {});
    }

private:
    struct Channel {
        Feed* feed = nullptr;
        Feed::Ticket ticket = 0;
        bool heard = false;
        Backoff backoff;
        std::string refusal;  ///< The last one reported.
    };

    static constexpr std::chrono::milliseconds retry_period{40};

    void place(const std::string& name, Channel& channel) {
        if (directory_.consult() != Directory::State::ready) return;
        const auto& map = directory_.map();
        Feed& feed = feed_from(map.masters()[map.master_of(name)]);
        if (channel.feed == &feed) return;

        release(name, channel);
        feed.open();
        if (!feed.is_open() || !channel.backoff.allows(Clock::now())) return retry_.start(retry_period);
        channel.feed = &feed;
        channel.ticket = ++tickets_;
        feed.subscribe(name, channel.ticket);
    }

    void place_all() {
        for (auto& [name, channel] : channels_) place(name, channel);
    }

    static void release(const std::string& name, Channel& channel) {
        if (channel.feed != nullptr && channel.feed->is_open()) channel.feed->unsubscribe(name);
        channel.feed = nullptr;
        channel.ticket = 0;
        channel.heard = false;
    }

    void release_all(const Feed& feed) {
        for (auto& [name, channel] : channels_) {
            if (channel.feed == &feed) release(name, channel);
        }
    }

    Feed& feed_from(const Address& address) {
        const auto found = std::ranges::find(feeds_, address, &Feed::address);
        if (found != feeds_.end()) return *found;
        return feeds_.emplace_back(context_, address,
                                   Feed::Events{
                                       .on_open = [this] { place_all(); },
                                       .on_lost = std::bind_front(&Core::lost, this),
                                       .on_answer = std::bind_front(&Core::answered, this),
                                       .on_unsubscribed = std::bind_front(&Core::unsubscribed, this),
                                       .on_message = std::bind_front(&Core::received, this),
                                   });
    }

    void heard_news() {
        feeds_.remove_if([this](Feed& feed) {
            if (directory_.map().has_master(feed.address())) return false;
            feed.close();
            release_all(feed);
            return true;
        });
        place_all();
    }

    void lost(Feed& feed) {
        release_all(feed);
        directory_.doubt();
        retry_.start(retry_period);
    }

    void answered(const std::string& name, Feed::Ticket ticket, const std::string& error) {
        const auto found = channels_.find(name);
        if (found == channels_.end() || found->second.ticket != ticket) return;
        Channel& channel = found->second;
        if (!error.empty()) return refused(name, channel, error);
        channel.heard = true;
        channel.backoff.succeeded();
        channel.refusal.clear();
        if (handlers_.on_subscribed) handlers_.on_subscribed(name);
    }

    void refused(const std::string& name, Channel& channel, const std::string& error) {
        const Address& address = channel.feed->address();
        if (refusal_of(error) == Refusal::moved) {
            if (const auto redirect = read_redirect(error, address)) directory_.learn(*redirect);
        } else if (std::exchange(channel.refusal, error) != error) {
            context_->report(address, false, "Redis at " + name_of(address) + ": cannot subscribe: " + error);
        }
        if (refusal_of(error) == Refusal::cluster_down) directory_.doubt();
        channel.backoff.failed(Clock::now());
        release(name, channel);
        retry_.start(retry_period);
    }

    // Subscribing again at the same node is answered with where the slot has gone.
    void unsubscribed(Feed& feed, const std::string& name) {
        const auto found = channels_.find(name);
        if (found == channels_.end() || found->second.feed != &feed || !found->second.heard) return;
        release(name, found->second);
        place(name, found->second);
    }

    void received(Feed& feed, const std::string& name, const std::string& message) {
        const auto found = channels_.find(name);
        if (found == channels_.end() || found->second.feed != &feed) return;
        if (handlers_.on_message) handlers_.on_message(name, message);
    }

    std::shared_ptr<Context> context_;
    Handlers handlers_;
    Directory directory_;
    Timer retry_;
    std::list<Feed> feeds_;
    std::map<std::string, Channel, std::less<>> channels_;
    Feed::Ticket tickets_ = 0;
};

Subscriber::Subscriber(const asio::any_io_executor& executor, Options options, Handlers handlers)
    : core_{std::make_shared<Core>(std::make_shared<Context>(executor, std::move(options)),
                                   std::move(handlers))} {}

Subscriber::~Subscriber() {
    close();
}

void Subscriber::subscribe(std::string channel) {
    core_->subscribe(std::move(channel));
}

void Subscriber::unsubscribe(std::string_view channel) {
    core_->unsubscribe(channel);
}

void Subscriber::close() {
    core_->close();
}

}  // namespace seckill::redis
