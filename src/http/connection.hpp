#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/intrusive/list.hpp>

#include "base/metrics.hpp"
#include "base/time.hpp"
#include "http/message.hpp"
#include "http/parser.hpp"
#include "http/poller.hpp"

namespace seckill::http {

inline metrics::Gauge open_connections{{"http_connections", "Open HTTP connections."}};

class Connections;

/// Reads a request, hands it over, writes the reply, and starts again.
class Connection
    : public std::enable_shared_from_this<Connection>,
      public boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
public:
    Connection(Connections& owner, Socket socket, const IpAddress& peer, bool admin_port);

    void next_request();
    void respond(Response response);
    void close();

private:
    friend Connections;
    using Step = void (Connection::*)();

    void read();
    void receive();
    void parse();
    void add_body(SharedText text);
    void add_chunk(SharedText part);
    void write(Step then);
    void send();
    void write_more();
    void finish();
    void discard_input();
    void when_readable(Step step);
    void soon(Step step);
    void wait_for_client(std::chrono::seconds patience);

    Connections& owner_;
    Socket socket_;
    /// What to do at the socket's next event.
    Step resume_ = nullptr;
    Clock::time_point deadline_;
    std::atomic<bool> abandoned_{false};
    Request request_;
    std::optional<RequestParser> parser_;
    std::vector<char> input_;
    std::size_t input_size_ = 0;
    std::string output_;
    /// It is sent after `output_`.
    SharedText shared_output_;
    bool is_in_chunk_ = false;
    std::size_t output_sent_ = 0;
    Step after_output_ = nullptr;
    Response::More more_;
    bool idle_ = true;
    bool last_ = false;
};

/// The connections of one event loop. One timer watches all their deadlines.
class Connections {
public:
    Connections(boost::asio::io_context& loop, std::size_t capacity, const Application& application);

    /// When it is full, the connection that has waited longest for its client makes room.
    void add(Socket socket, const IpAddress& peer, bool admin_port);
    bool close_longest_waiting();

    /// From now on each reply ends its connection.
    void end_keep_alive() { keep_alive_ = false; }
    /// Also ends idle connections, after a moment for a request that is already on the wire.
    void end_idle();
    void close_all();

private:
    friend Connection;

    void watch();
    void wake(std::size_t socket, std::uint32_t events);

    boost::asio::io_context& loop_;
    std::size_t capacity_;
    const Application& application_;
    boost::asio::steady_timer timer_;
    Poller poller_;
    /// The open ones, each at its socket's number.
    std::vector<std::shared_ptr<Connection>> by_number_;
    std::size_t open_ = 0;
    /// Those that wait for their client, longest first. The others' requests are being worked on.
    boost::intrusive::list<Connection, boost::intrusive::constant_time_size<false>> waiting_;
    bool keep_alive_ = true;
    bool closed_ = false;
};

}  // namespace seckill::http
