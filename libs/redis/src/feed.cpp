#include "feed.hpp"

#include "refusal.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

constexpr std::chrono::seconds ping_period{1};

}  // namespace

Feed::Feed(std::shared_ptr<Context> context, const Address& address, Events events)
    : context_{std::move(context)},
      events_{std::move(events)},
      sharded_{context_->options.topology == Topology::cluster},
      link_{context_,
            address,
            Peer::server,
            {
                .on_open = [this] { opened(); },
                .on_reply = [this](Reply::Value value) { heard(Reply{std::move(value)}); },
                .on_closed = [this](const std::string& cause) { lost(cause); },
            }},
      pinger_{context_->executor, [this] { ping(); }} {}

void Feed::open() {
    if (link_.is_closed() && backoff_.allows(Clock::now())) link_.open();
}

void Feed::close() {
    link_.close();
    pinger_.stop();
    owed_.clear();
}

void Feed::subscribe(const std::string& channel, Ticket ticket) {
    if (sharded_) send(encode("SSUBSCRIBE", channel), {.command = Command::ssubscribe});
    send(encode("SUBSCRIBE", channel), {.command = Command::subscribe, .channel = channel, .ticket = ticket});
    link_.flush();
}

void Feed::unsubscribe(const std::string& channel) {
    // Its reply is not counted on: it looks just like the server's own notice that a slot has moved.
    if (sharded_) link_.append(encode("SUNSUBSCRIBE", channel));
    send(encode("UNSUBSCRIBE", channel), {.command = Command::unsubscribe});
    link_.flush();
}

void Feed::send(const std::string& bytes, Owed owed) {
    link_.append(bytes);
    link_.expect_reply();
    owed_.push_back(std::move(owed));
}

void Feed::ping() {
    pinger_.start(ping_period);
    if (!owed_.empty()) return;
    send(encode("PING"), {.command = Command::ping});
    link_.flush();
}

void Feed::opened() {
    pinger_.start(ping_period);
    context_->report(address(), true, "connected");
    events_.on_open();
}

void Feed::heard(const Reply& reply) {
    if (reply.failed()) {
        const auto& error = reply.error().message;
        const bool for_sunsubscribe = !owed_.empty() && owed_.front().command == Command::unsubscribe &&
                                      refusal_of(error) != Refusal::none;
        if (!for_sunsubscribe) answered(error);
        return;
    }

    const auto word = [&reply](std::size_t index) -> const std::string& {
        static const std::string missing;
        const auto* words = std::get_if<Reply::Array>(&reply.value());
        if (words == nullptr || index >= words->size()) return missing;
        const auto* text = std::get_if<std::string>(&(*words)[index].value());
        return text != nullptr ? *text : missing;
    };
    const std::string& kind = word(0);
    if (kind == "message" || kind == "smessage") return events_.on_message(*this, word(1), word(2));
    if (kind == "sunsubscribe") return events_.on_unsubscribed(*this, word(1));
    // An ACL's refusal of the SUNSUBSCRIBE before it has been taken for its reply.
    if (kind == "unsubscribe" && (owed_.empty() || owed_.front().command != Command::unsubscribe)) return;
    answered({});
}

void Feed::answered(const std::string& error) {
    if (owed_.empty()) return lost("Redis at " + name_of(address()) + ": a reply came unasked");
    const Owed owed = std::move(owed_.front());
    owed_.pop_front();
    if (owed_.empty()) link_.expect_nothing();
    backoff_.succeeded();

    if (owed.command == Command::ssubscribe) {
        owed_.front().error = error;
    } else if (owed.command == Command::subscribe) {
        events_.on_answer(owed.channel, owed.ticket, owed.error.empty() ? error : owed.error);
    }
}

void Feed::lost(const std::string& cause) {
    close();
    backoff_.failed(Clock::now());
    context_->report(address(), false, cause);
    events_.on_lost(*this);
}

}  // namespace seckill::redis
