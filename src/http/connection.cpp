#include "http/connection.hpp"

#include <sys/epoll.h>

#include <algorithm>
#include <ctime>
#include <iterator>

#include <fmt/chrono.h>
#include <fmt/compile.h>
#include <boost/asio/post.hpp>
#include <boost/beast/http/status.hpp>

namespace seckill::http {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;

constexpr std::chrono::seconds idle_limit{60};
constexpr std::chrono::seconds transfer_limit{10};
constexpr std::chrono::seconds large_transfer_limit{120};
constexpr std::chrono::seconds linger_limit{2};
constexpr std::chrono::milliseconds watch_interval{250};
constexpr std::size_t usual_request_bytes = 2048;

/// Each thread spells it once a second.
const std::string& date_header() {
    thread_local std::time_t second = 0;
    thread_local std::string line;
    if (const auto now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
        now != second) {
        second = now;
        line = fmt::format("Date: {:%a, %d %b %Y %H:%M:%S} GMT\r\n", fmt::gmtime(now));
    }
    return line;
}

/// seckill records no spans of its own, so a caller's parent and flags pass through.
void append_id_headers(std::string& output, const Request& request) {
    const auto trace = request.ids.trace();
    output.append("X-Request-Id: ").append(request.ids.request()).append("\r\ntraceparent: 00-");
    if (is_traceparent(request.traceparent)) {
        constexpr std::size_t after_version = 3, through_flags = 52;
        output.append(request.traceparent, after_version, through_flags).append("\r\n");
    } else {
        output.append(trace).append("-").append(trace.substr(trace.size() / 2)).append("-00\r\n");
    }
}

}  // namespace

void Responder::operator()(Response response) const {
    connection_->respond(std::move(response));
}

Connections::Connections(asio::io_context& loop, std::size_t capacity, const Application& application)
    : loop_{loop},
      capacity_{capacity},
      application_{application},
      timer_{loop},
      poller_{loop, [this](int socket, std::uint32_t events) { wake(socket, events); }} {
    watch();
}

void Connections::add(Socket socket, const IpAddress& peer, bool admin_port) {
    if (closed_ || (open_ >= capacity_ && !close_longest_waiting())) return;
    if (!poller_.add(socket)) return;
    const std::size_t number = socket.number();
    if (number >= by_number_.size()) by_number_.resize(number + 1);
    by_number_[number] = std::make_shared<Connection>(*this, std::move(socket), peer, admin_port);
    by_number_[number]->next_request();
    wake(number, EPOLLIN);  // Its request may be there already, and then it must not pass for idle.
}

void Connections::wake(std::size_t socket, std::uint32_t events) {
    const auto connection = by_number_[socket];
    if (!connection) return;
    connection->socket_.notice(events);
    if (connection->socket_.hung_up()) connection->abandoned_ = true;
    if (const auto step = std::exchange(connection->resume_, nullptr)) ((*connection).*step)();
}

bool Connections::close_longest_waiting() {
    if (waiting_.empty()) return false;
    waiting_.front().close();
    return true;
}

void Connections::end_idle() {
    for (auto& connection : waiting_) {
        if (connection.idle_) connection.deadline_ = Clock::now() + watch_interval;
    }
}

void Connections::close_all() {
    closed_ = true;
    timer_.cancel();
    poller_.close();
    for (const auto& connection : by_number_) {
        if (connection) connection->close();
    }
}

void Connections::watch() {
    const auto now = Clock::now();
    for (auto next = waiting_.begin(); next != waiting_.end();) {
        auto& connection = *next++;
        if (connection.deadline_ <= now) connection.close();
    }
    timer_.expires_after(watch_interval);
    timer_.async_wait([this](error_code) {
        if (!closed_) watch();
    });
}

Connection::Connection(Connections& owner, Socket socket, const IpAddress& peer, bool admin_port)
    : owner_{owner},
      socket_{std::move(socket)},
      request_{.peer = peer, .admin_port = admin_port, .abandoned = &abandoned_},
      input_(usual_request_bytes) {
    ++owner_.open_;
    ++open_connections;
}

void Connection::next_request() {
    parser_.emplace(request_, &owner_.application_.may_send_large_body);
    idle_ = true;
    wait_for_client(owner_.keep_alive_ ? idle_limit : linger_limit);
    if (input_size_ > 0) {
        soon(&Connection::parse);
        return;
    }
    if (input_.size() > usual_request_bytes) input_ = std::vector<char>(usual_request_bytes);
    read();
}

void Connection::read() {
    if (input_size_ == input_.size()) input_.resize(2 * input_.size());
    when_readable(&Connection::receive);
}

void Connection::receive() {
    const auto size = socket_.read(std::span{input_}.subspan(input_size_));
    input_size_ += size.value_or(0);
    if (!size) {
        close();
    } else if (size == 0) {
        read();
    } else {
        parse();
    }
}

void Connection::parse() {
    const bool had_large_body = parser_->has_large_body();
    const auto used = parser_->feed({input_.data(), input_size_});
    std::copy(input_.data() + used, input_.data() + input_size_, input_.data());
    input_size_ -= used;

    if (parser_->complete() || parser_->refusal())
        request_.ids.take_from_headers(request_.request_id, request_.traceparent);
    if (parser_->complete()) {
        idle_ = false;
        unlink();
        owner_.application_.handle(request_, Responder{shared_from_this()});
        return;
    }
    if (std::exchange(idle_, false)) wait_for_client(transfer_limit);
    if (parser_->has_large_body() && !had_large_body) {
        wait_for_client(large_transfer_limit);
        input_.resize(std::max(input_.size(), RequestParser::max_body_bytes));
    }
    if (const auto& refusal = parser_->refusal()) {
        respond(owner_.application_.refuse(request_, refusal->status, refusal->code, refusal->reason));
    } else if (parser_->take_expectation()) {
        output_ = "HTTP/1.1 100 Continue\r\n\r\n";
        write(&Connection::read);
    } else {
        read();
    }
}

void Connection::respond(Response response) {
    if (!socket_.is_open()) return;
    const bool old_client = parser_->is_http_1_0();
    const bool head_only = parser_->complete() && request_.method == "HEAD";
    last_ = !parser_->complete() || !parser_->keeps_alive() || !owner_.keep_alive_ ||
            (old_client && response.more);

    output_.clear();
    const auto out = std::back_inserter(output_);
    const std::string_view reason = obsolete_reason(boost::beast::http::int_to_status(response.status));
    fmt::format_to(out, FMT_COMPILE("HTTP/1.1 {} {}\r\n{}"), response.status, reason, response.headers);
    output_ += date_header();
    if (!response.is_public) append_id_headers(output_, request_);
    if (response.headers.find("Cache-Control:") == std::string::npos)
        output_ += "Cache-Control: no-store\r\n";
    // An empty text is still a text, while an empty reply is no JSON.
    const auto size = response.body.size() + response.shared_body.text.size();
    if (size > 0 || response.content_type != json_type)
        output_.append("Content-Type: ").append(response.content_type).append("\r\n");
    if (last_ || old_client) output_ += last_ ? "Connection: close\r\n" : "Connection: keep-alive\r\n";
    if (response.status == 204 || response.status == 304) {
        output_ += "\r\n";
    } else if (!response.more) {
        fmt::format_to(out, FMT_COMPILE("Content-Length: {}\r\n\r\n"), size);
        if (!head_only) output_ += response.body;
        if (!head_only) add_body(std::move(response.shared_body));
    } else {
        output_ += old_client ? "\r\n" : "Transfer-Encoding: chunked\r\n\r\n";
        if (!head_only) {
            add_chunk(response.body.empty() ? std::move(response.shared_body)
                                            : SharedText::of(std::move(response.body)));
            more_ = std::move(response.more);
        }
    }
    write(more_ ? &Connection::write_more : &Connection::finish);
}

/// Copying a short text costs less than a second system call.
void Connection::add_body(SharedText text) {
    if (text.text.size() < usual_request_bytes / 2) {
        output_ += text.text;
    } else {
        shared_output_ = std::move(text);
    }
}

/// The line break that ends a chunk goes out with the next one.
void Connection::add_chunk(SharedText part) {
    if (!parser_->is_http_1_0()) {
        const bool is_last = part.text.empty();
        output_ += fmt::format("{}{:x}\r\n{}", std::exchange(is_in_chunk_, !is_last) ? "\r\n" : "",
                               part.text.size(), is_last ? "\r\n" : "");
    }
    add_body(std::move(part));
}

void Connection::write(Step then) {
    output_sent_ = 0;
    after_output_ = then;
    send();
}

void Connection::send() {
    auto size = socket_.write(std::string_view{output_}.substr(output_sent_));
    output_sent_ += size.value_or(0);
    auto& shared = shared_output_.text;
    if (size && output_sent_ == output_.size() && !shared.empty()) {
        size = socket_.write(shared);
        shared.remove_prefix(size.value_or(0));
    }
    if (!size) {
        close();
    } else if (output_sent_ == output_.size() && shared.empty()) {
        shared_output_ = {};
        (this->*after_output_)();
    } else {
        if (!is_linked()) wait_for_client(parser_->has_large_body() ? large_transfer_limit : transfer_limit);
        resume_ = &Connection::send;
    }
}

void Connection::write_more() {
    unlink();
    more_([self = shared_from_this()](const std::optional<SharedText>& part) {
        if (!part || !self->socket_.is_open()) {
            self->close();  // Without the last chunk, so that the client knows.
            return;
        }
        self->output_.clear();
        self->add_chunk(*part);
        self->write(part->text.empty() ? &Connection::finish : &Connection::write_more);
    });
}

void Connection::finish() {
    more_ = nullptr;
    if (output_.capacity() > usual_request_bytes) std::string{}.swap(output_);
    if (!last_) {
        next_request();
    } else if (parser_->complete() && input_size_ == 0) {
        close();
    } else {
        // Closing with unread input would reset the connection, and the client might never see the reply.
        socket_.end_output();
        wait_for_client(linger_limit);
        discard_input();
    }
}

void Connection::discard_input() {
    if (socket_.read(input_)) {
        when_readable(&Connection::discard_input);
    } else {
        close();
    }
}

void Connection::when_readable(Step step) {
    if (socket_.readable()) {
        soon(step);
    } else {
        resume_ = step;
    }
}

/// Through the loop, so that a client that never pauses gets no more than its turn.
void Connection::soon(Step step) {
    asio::post(owner_.loop_, [self = shared_from_this(), step] {
        if (self->socket_.is_open()) ((*self).*step)();
    });
}

void Connection::wait_for_client(std::chrono::seconds patience) {
    deadline_ = Clock::now() + patience;
    unlink();
    owner_.waiting_.push_back(*this);
}

void Connection::close() {
    if (!socket_.is_open()) return;
    const auto self = std::exchange(owner_.by_number_[socket_.number()], nullptr);
    socket_.close();
    unlink();
    --owner_.open_;
    --open_connections;
}

}  // namespace seckill::http
