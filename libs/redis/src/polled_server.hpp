#pragma once

#include <functional>
#include <memory>
#include <string>

#include "link.hpp"

namespace seckill::redis {

/// A sentinel or cluster node that is sent the same commands again and again, over one connection.
class PolledServer {
public:
    struct Events {
        /// Returns whether the answer is complete. An `Exception` that it throws counts as a failure.
        std::function<bool(const Reply&)> on_reply;
        std::function<void(const std::string& cause)> on_failed;
    };

    PolledServer(const std::shared_ptr<Context>& context, const Address& address, Peer peer,
                 std::string question, Events events);

    /// Sends the commands, unless the last ones are still unanswered.
    void ask();
    void disconnect();

    [[nodiscard]] bool busy() const { return busy_; }
    [[nodiscard]] bool connected() const { return link_.is_open(); }
    [[nodiscard]] const Address& address() const { return link_.address(); }

private:
    void send_question();
    void handle_reply(const Reply& reply);
    void fail(const std::string& cause);

    std::string question_;
    Events events_;
    Link link_;
    bool busy_ = false;
};

}  // namespace seckill::redis
