#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "backoff.hpp"
#include "link.hpp"

namespace seckill::redis {

/// A subscribed connection to one master. On a cluster each channel is subscribed both ways.
/// No event comes from inside a call or after `close`.
class SubscriberConnection {
public:
    /// Tells one attempt to subscribe to a channel from the next.
    using AttemptNumber = std::uint64_t;

    struct Events {
        std::function<void()> on_open;
        std::function<void(SubscriberConnection&)> on_lost;
        /// `error` is empty if the channel is heard now.
        std::function<void(const std::string& channel, AttemptNumber, const std::string& error)> on_answer;
        /// The server no longer sends the channel's sharded messages, whoever wanted that.
        std::function<void(SubscriberConnection&, const std::string& channel)> on_unsubscribed;
        std::function<void(SubscriberConnection&, const std::string& channel, const std::string& message)>
            on_message;
    };

    SubscriberConnection(std::shared_ptr<Context> context, const Address& address, Events events);

    /// Does nothing unless it is closed and its backoff is over.
    void open();
    void close();
    [[nodiscard]] bool is_open() const { return link_.is_open(); }
    [[nodiscard]] const Address& address() const { return link_.address(); }

    /// Only while it is open.
    void subscribe(const std::string& channel, AttemptNumber attempt);
    void unsubscribe(const std::string& channel);

private:
    enum class Command : std::uint8_t { ssubscribe, subscribe, unsubscribe, ping };

    struct Awaited {
        Command command;
        std::string channel;
        AttemptNumber attempt = 0;
        std::string error;  ///< Of the SSUBSCRIBE before it.
    };

    void send(const std::string& bytes, Awaited awaited);
    void ping();
    void opened();
    void handle_reply(const Reply& reply);
    void answered(const std::string& error);
    void lost(const std::string& cause);

    std::shared_ptr<Context> context_;
    Events events_;
    bool sharded_;
    Link link_;
    Timer pinger_;
    Backoff backoff_;
    std::deque<Awaited> awaited_;
};

}  // namespace seckill::redis
