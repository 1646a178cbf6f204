#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <amqp.h>

#include "base/backoff.hpp"
#include "store/rabbitmq/options.hpp"

namespace seckill::rabbitmq {

struct QueueFacts {
    /// Leaves out what consumers hold unacknowledged.
    std::int64_t messages = 0;
    std::int64_t consumers = 0;
};

struct Message {
    std::string body;
    /// The installation that sent it. Empty for the Java app's, and for those that an earlier release queued.
    std::string sender;
};

/// A connection with one channel, for one thread. Any failure closes it and throws `Error`.
class Channel {
public:
    static constexpr amqp_channel_t number = 1;
    /// Heartbeats flow only during calls, so a channel that lies unused must do without.
    enum class Heartbeats : std::uint8_t { off, on };

    Channel(Options options, Heartbeats heartbeats) : options_{std::move(options)}, heartbeats_{heartbeats} {}
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel();

    [[nodiscard]] const Options& options() const { return options_; }
    [[nodiscard]] bool is_open() const { return state_ != nullptr; }
    /// Tries each address once, starting after the one that was last in use.
    void open();
    void close();

    [[nodiscard]] amqp_connection_state_t handle();
    /// Why the broker reads no more of what we publish: a memory or disk alarm.
    [[nodiscard]] const std::optional<std::string>& alarm() const { return alarm_; }
    [[nodiscard]] std::string server_version();

    QueueFacts declare(const Route& route);
    /// Looks at a queue without making it. If there is none, the broker ends the channel and this closes.
    std::optional<QueueFacts> find(std::string_view queue);
    /// Valid until the next call of this function.
    std::optional<amqp_method_t> next_method(std::chrono::milliseconds wait);
    /// What follows a delivery.
    Message read_message();
    void acknowledge(std::uint64_t tag, bool and_all_before);
    /// Puts a delivery back into its queue.
    void hand_back(std::uint64_t tag);

    void check(int status);
    void check(const amqp_rpc_reply_t& reply);
    /// Checks the last request.
    void check();
    [[noreturn]] void fail(const std::string& cause);

private:
    void connect(const ServerUrl::Host& host);
    void log_in();

    Options options_;
    Heartbeats heartbeats_;
    amqp_connection_state_t state_ = nullptr;
    std::optional<std::string> alarm_;
    std::size_t next_host_ = 0;
    Backoff backoff_;
    std::string last_failure_;
};

amqp_bytes_t to_bytes(std::string_view text);

}  // namespace seckill::rabbitmq
