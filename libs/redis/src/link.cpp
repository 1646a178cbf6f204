#include "link.hpp"

#include "refusal.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

/// Whether a reply to HELLO, which unlike ROLE every ACL user may send, comes from a master.
bool hello_from_master(const Reply& hello) {
    const auto& fields = hello.array();
    for (std::size_t i = 0; i + 1 < fields.size(); i += 2) {
        if (fields[i].text() == "role") return fields[i + 1].text() == "master";
    }
    return false;
}

/// Whether an error for PING comes from a server that has let us in all the same.
bool logged_in_despite(std::string_view error) {
    return refusal_of(error) != Refusal::none || error.starts_with("NOPERM") || error.starts_with("MISCONF");
}

}  // namespace

Link::Link(std::shared_ptr<Context> context, Address address, Peer peer, Events events)
    : context_{std::move(context)},
      address_{std::move(address)},
      peer_{peer},
      events_{std::move(events)},
      ticker_{context_->executor, [this] { tick(); }} {}

Link::~Link() {
    if (stream_) stream_->close();
}

void Link::open() {
    parser_ = std::make_unique<Parser>();
    stream_ = std::make_shared<Stream>(context_,
                                       Stream::Events{
                                           .on_bytes = [this](std::string_view bytes) { received(bytes); },
                                           .on_closed = [this](const std::string& cause) { fail(cause); },
                                       });
    send_greetings();
    stream_->open(address_);
    allow_silence(context_->options.connect_timeout);
}

void Link::close() {
    if (!stream_) return;
    flushed_ = stream_->flushed();
    std::exchange(stream_, nullptr)->close();
    greetings_.clear();
    ticker_.stop();
    expect_nothing();
}

// There is always a greeting: a frozen server still accepts connections, and nobody could tell whether
// a command sent to it has run.
void Link::send_greetings() {
    const auto& options = context_->options;
    const auto say = [this](Greeting greeting, const std::string& bytes) {
        greetings_.push_back(greeting);
        stream_->append(bytes);
    };
    const bool server = peer_ == Peer::server;
    const auto& user = server ? options.user : options.sentinel_user;
    const auto& password = server ? options.password : options.sentinel_password;

    if (!user.empty()) {
        say(Greeting::auth, encode("AUTH", user, password));
    } else if (!password.empty()) {
        say(Greeting::auth, encode("AUTH", password));
    }
    if (server && options.database != 0) say(Greeting::select, encode("SELECT", options.database));
    if (server && options.topology == Topology::sentinel) {
        say(Greeting::role, encode("HELLO", 2));
    } else {
        say(Greeting::ping, encode("PING"));
    }
}

void Link::check_greeting(const Reply& reply) {
    const Greeting greeting = greetings_.front();
    if (reply.failed()) {
        const auto& error = reply.error().message;
        // This error goes on to quote the arguments.
        if (greeting == Greeting::auth && error.starts_with("ERR unknown command")) {
            return fail("the server does not know AUTH");
        }
        if (greeting != Greeting::ping || !logged_in_despite(error)) return fail(error);
    } else if (greeting == Greeting::role) {
        try {
            if (!hello_from_master(reply)) return fail("the sentinels name it, but it is not a master");
        } catch (const Exception& error) {
            return fail(error.what());
        }
    }

    greetings_.pop_front();
    if (!greetings_.empty()) return;
    expect_nothing();
    events_.on_open();
}

void Link::received(std::string_view bytes) {
    silence_.heard_peer();
    // An event may end this session and start the next.
    for (const Stream* current = stream_.get(); stream_.get() == current;) {
        auto value = parser_->next(bytes);
        if (!value) {
            if (!parser_->error().empty()) fail("it does not speak the Redis protocol");
            return;
        }
        if (greetings_.empty()) {
            events_.on_reply(std::move(*value));
        } else {
            check_greeting(Reply{std::move(*value)});
        }
    }
}

std::uint64_t Link::append(std::string_view bytes) {
    const auto position = stream_->appended();
    stream_->append(bytes);
    return position;
}

void Link::flush() {
    if (stream_) stream_->flush();
}

void Link::expect_reply(std::chrono::milliseconds extra) {
    allow_silence(context_->options.reply_timeout + extra);
}

// The ticker is left running between replies, so a busy link does not touch it for each.
void Link::allow_silence(std::chrono::milliseconds limit) {
    const bool already_waiting = limit_.count() > 0;
    limit_ = std::max(limit, std::chrono::milliseconds{1});
    if (!already_waiting) silence_.heard_peer();
    if (ticker_.running()) return;
    silence_ = {};
    tick_ = SilenceMeter::tick_for(limit_);
    ticker_.start(tick_);
}

void Link::tick() {
    if (limit_.count() == 0) return;
    if (silence_.tick(tick_) >= limit_) {
        const char* what = is_open() ? "no reply within " : "cannot connect: no answer within ";
        // A server without TLS takes the handshake for an unfinished command, and waits.
        const char* hint =
            stream_ && stream_->in_tls_handshake() ? " to the TLS handshake; is TLS on at this port?" : "";
        return fail(what + std::to_string(limit_.count()) + " ms" + hint);
    }
    tick_ = SilenceMeter::tick_for(limit_);
    ticker_.start(tick_);
}

void Link::fail(const std::string& cause) {
    close();
    events_.on_closed((peer_ == Peer::server ? "Redis at " : "sentinel at ") + name_of(address_) + ": " +
                      cause);
}

}  // namespace seckill::redis
