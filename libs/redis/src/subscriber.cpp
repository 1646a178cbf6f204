#include <seckill/redis/subscriber.hpp>

#include <algorithm>
#include <list>
#include <map>

#include "master_directory.hpp"
#include "subscriber_connection.hpp"
#include "wire.hpp"

namespace seckill::redis {

/// Keeps each wanted channel subscribed at the master that serves it. Whatever goes wrong only takes
/// channels off their connection; `ensure_subscribed` alone puts them back.
class Subscriber::Core : public std::enable_shared_from_this<Core> {
public:
    Core(std::shared_ptr<Context> context, Handlers handlers)
        : context_{std::move(context)},
          handlers_{std::move(handlers)},
          directory_{context_, [this] { search_ended(); }},
          retry_{context_->executor, [this] { ensure_all_subscribed(); }} {}

    void subscribe(std::string name) {
        if (context_->closed) return;
        const auto [channel, added] = channels_.try_emplace(std::move(name));
        if (added) ensure_subscribed(channel->first, channel->second);
    }

    void unsubscribe(std::string_view name) {
        const auto channel = channels_.find(name);
        if (channel == channels_.end()) return;
        detach(channel->first, channel->second);
        channels_.erase(channel);
    }

    void close() {
        if (std::exchange(context_->closed, true)) return;
        directory_.close();
        retry_.stop();
        channels_.clear();
        for (auto& connection : connections_) connection.close();
        // The caller may be a handler, with one of our connections below it on the stack.
        asio::post(context_->executor, [keep_alive = shared_from_this()] {});
    }

private:
    struct Channel {
        SubscriberConnection* connection = nullptr;
        SubscriberConnection::AttemptNumber attempt = 0;
        bool confirmed = false;
        Backoff backoff;
        std::string refusal;  ///< The last one reported.
    };

    static constexpr std::chrono::milliseconds retry_period{40};

    void ensure_subscribed(const std::string& name, Channel& channel) {
        if (directory_.start_and_check() != MasterDirectory::State::ready) return;
        const auto& map = directory_.map();
        SubscriberConnection& connection = connection_to(map.masters()[map.master_of(name)]);
        if (channel.connection == &connection) return;

        detach(name, channel);
        connection.open();
        if (!connection.is_open() || !channel.backoff.allows(Clock::now())) return retry_.start(retry_period);
        channel.connection = &connection;
        channel.attempt = ++attempts_;
        connection.subscribe(name, channel.attempt);
    }

    void ensure_all_subscribed() {
        for (auto& [name, channel] : channels_) ensure_subscribed(name, channel);
    }

    static void detach(const std::string& name, Channel& channel) {
        if (channel.connection != nullptr && channel.connection->is_open())
            channel.connection->unsubscribe(name);
        channel.connection = nullptr;
        channel.attempt = 0;
        channel.confirmed = false;
    }

    void detach_all(const SubscriberConnection& connection) {
        for (auto& [name, channel] : channels_) {
            if (channel.connection == &connection) detach(name, channel);
        }
    }

    SubscriberConnection& connection_to(const Address& address) {
        const auto found = std::ranges::find(connections_, address, &SubscriberConnection::address);
        if (found != connections_.end()) return *found;
        return connections_.emplace_back(context_, address,
                                         SubscriberConnection::Events{
                                             .on_open = [this] { ensure_all_subscribed(); },
                                             .on_lost = std::bind_front(&Core::lost, this),
                                             .on_answer = std::bind_front(&Core::answered, this),
                                             .on_unsubscribed = std::bind_front(&Core::unsubscribed, this),
                                             .on_message = std::bind_front(&Core::received, this),
                                         });
    }

    void search_ended() {
        connections_.remove_if([this](SubscriberConnection& connection) {
            if (directory_.map().has_master(connection.address())) return false;
            connection.close();
            detach_all(connection);
            return true;
        });
        ensure_all_subscribed();
    }

    void lost(SubscriberConnection& connection) {
        detach_all(connection);
        directory_.refresh_soon();
        retry_.start(retry_period);
    }

    void answered(const std::string& name, SubscriberConnection::AttemptNumber attempt,
                  const std::string& error) {
        const auto found = channels_.find(name);
        if (found == channels_.end() || found->second.attempt != attempt) return;
        Channel& channel = found->second;
        if (!error.empty()) return refused(name, channel, error);
        channel.confirmed = true;
        channel.backoff.succeeded();
        channel.refusal.clear();
        if (handlers_.on_subscribed) handlers_.on_subscribed(name);
    }

    void refused(const std::string& name, Channel& channel, const std::string& error) {
        const Address& address = channel.connection->address();
        if (refusal_of(error) == Refusal::moved) {
            if (const auto redirect = read_redirect(error, address)) directory_.learn(*redirect);
        } else if (std::exchange(channel.refusal, error) != error) {
            context_->report(address, false, fault_at(address, "cannot subscribe: " + error));
        }
        if (refusal_of(error) == Refusal::cluster_down) directory_.refresh_soon();
        channel.backoff.failed(Clock::now());
        detach(name, channel);
        retry_.start(retry_period);
    }

    // Subscribing again at the same node is answered with where the slot has gone.
    void unsubscribed(SubscriberConnection& connection, const std::string& name) {
        const auto found = channels_.find(name);
        if (found == channels_.end() || found->second.connection != &connection || !found->second.confirmed)
            return;
        detach(name, found->second);
        ensure_subscribed(name, found->second);
    }

    void received(SubscriberConnection& connection, const std::string& name, const std::string& message) {
        const auto found = channels_.find(name);
        if (found == channels_.end() || found->second.connection != &connection) return;
        if (handlers_.on_message) handlers_.on_message(name, message);
    }

    std::shared_ptr<Context> context_;
    Handlers handlers_;
    MasterDirectory directory_;
    Timer retry_;
    std::list<SubscriberConnection> connections_;
    std::map<std::string, Channel, std::less<>> channels_;
    SubscriberConnection::AttemptNumber attempts_ = 0;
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
