#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <string_view>

#include "tools/drill/connection.hpp"
#include "tools/drill/tally.hpp"

namespace seckill::cli::drill {

/// What a drill reads of a reply.
struct Heard {
    std::string code;
    std::optional<OrderId> order;
    bool from_seckill = false;
    /// Of an entry.
    std::string ticket;
    std::int64_t place = 0;
    std::int64_t rank = 0;
};

/// A success has no code of its own, and gets `success`.
Heard hear(const Response& response, std::string_view success);

/// Whether asking again may help, whatever the code says.
bool is_passing_trouble(const Response& response);

/// Throws, naming the reply and what it answered: "a purchase".
[[noreturn]] void refuse_reply(const Target& from, std::string_view asked, const Response& response);

/// Throws unless something answers HTTP there.
void check_reachable(const Target& target, std::chrono::milliseconds patience);

/// One request, which is sent until `note` says that its answer is final.
struct Call {
    /// Empty: there is nothing to send now, but there may be soon.
    std::string request;
    std::function<bool(const Response&, Seconds latency)> note;
};

/// Connections on one thread, each of which makes one call after another.
class Callers {
public:
    /// Nothing ends the connection that asked.
    using NextCall = std::function<std::optional<Call>()>;

    /// `patience` is how long they go on while no call gets a final answer.
    explicit Callers(std::chrono::milliseconds patience) : patience_{patience} {}

    Site& site(const Target& target) { return sites_.emplace_back(loop_, target); }
    void add(Site& site, std::int64_t connections, const NextCall& next);

    /// Until all connections have ended. `each_tick` is called ten times a second, and says how far they
    /// have come, for the error that is thrown when patience runs out.
    void run(const std::function<std::string()>& each_tick);

private:
    asio::awaitable<void> make_calls(Connection& connection, NextCall next);
    asio::awaitable<void> sleep(std::chrono::milliseconds pause);

    std::chrono::milliseconds patience_;
    asio::io_context loop_{1};
    std::list<Site> sites_;
    std::list<Connection> connections_;
    Connection::Clock::time_point last_headway_ = Connection::Clock::now();
    std::string last_trouble_ = "none";
};

}  // namespace seckill::cli::drill
