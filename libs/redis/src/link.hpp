#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include <seckill/redis/reply.hpp>

#include "context.hpp"
#include "parser.hpp"
#include "silence.hpp"
#include "stream.hpp"
#include "timer.hpp"

namespace seckill::redis {

enum class Peer : std::uint8_t { server, sentinel };

/// A session with one server, which can be opened again after it ends. It logs in, turns bytes
/// into replies, and gives up on a server that is silent for too long.
///
/// No event comes from inside a call or after `close`. An event may close the link but not destroy it.
class Link {
public:
    struct Events {
        /// The server has answered the greeting; commands may be sent.
        std::function<void()> on_open;
        std::function<void(Reply::Value)> on_reply;
        /// `cause` names the server.
        std::function<void(const std::string& cause)> on_closed;
    };

    Link(std::shared_ptr<Context> context, Address address, Peer peer, Events events);
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    ~Link();

    void open();
    void close();

    [[nodiscard]] const Address& address() const { return address_; }
    [[nodiscard]] bool is_closed() const { return !stream_; }
    [[nodiscard]] bool is_open() const { return stream_ && greetings_.empty(); }

    /// Returns where these bytes stand in the session.
    std::uint64_t append(std::string_view bytes);
    void flush();
    /// Whether the bytes at `position` of the session that has ended may have reached the server.
    [[nodiscard]] bool may_have_sent(std::uint64_t position) const { return position < flushed_; }

    /// From now on the server owes a reply, which may take `extra` longer than others.
    void expect_reply(std::chrono::milliseconds extra = {});
    void expect_nothing() { limit_ = {}; }

private:
    /// The commands that start a session.
    enum class Greeting : std::uint8_t { auth, select, ping, role };

    void send_greetings();
    void check_greeting(const Reply& reply);
    void received(std::string_view bytes);
    void allow_silence(std::chrono::milliseconds limit);
    void tick();
    void fail(const std::string& cause);

    std::shared_ptr<Context> context_;
    Address address_;
    Peer peer_;
    Events events_;

    std::shared_ptr<Stream> stream_;
    std::unique_ptr<Parser> parser_;
    std::deque<Greeting> greetings_;  ///< Not answered yet.
    std::uint64_t flushed_ = 0;

    Timer ticker_;
    SilenceMeter silence_;
    std::chrono::milliseconds limit_{0};  ///< 0: the server may be silent.
    std::chrono::milliseconds tick_{0};
};

}  // namespace seckill::redis
