#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <boost/asio/any_io_executor.hpp>

#include <seckill/redis/options.hpp>

namespace seckill::redis {

/// Listens on any number of channels over one connection, which it checks with pings and remakes.
/// On a cluster it hears both PUBLISH and SPUBLISH, over one connection to each master concerned.
/// Use it from its executor's thread only.
class Subscriber {
public:
    struct Handlers {
        /// The channel is heard from now on. Called again after every gap, in which messages were lost.
        std::function<void(std::string_view channel)> on_subscribed;
        std::function<void(std::string_view channel, std::string_view message)> on_message;
    };

    Subscriber(const boost::asio::any_io_executor& executor, Options options, Handlers handlers);
    Subscriber(const Subscriber&) = delete;
    Subscriber& operator=(const Subscriber&) = delete;
    /// Closes.
    ~Subscriber();

    /// Does nothing for a channel that is already subscribed.
    void subscribe(std::string channel);
    void unsubscribe(std::string_view channel);

    /// No handler is called afterwards, and the executor is left no work.
    void close();

private:
    class Core;
    std::shared_ptr<Core> core_;
};

}  // namespace seckill::redis
