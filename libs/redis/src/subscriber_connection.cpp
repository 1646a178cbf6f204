#include "subscriber_connection.hpp"

#include "refusal.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

constexpr std::chrono::seconds ping_period{1};

}  // namespace

SubscriberConnection::SubscriberConnection(std::shared_ptr<Context> context, const Address& address,
                                           Events events)
    : context_{std::move(context)},
      events_{std::move(events)},
      sharded_{context_->options.topology == Topology::cluster},
      link_{context_,
            address,
            Peer::server,
            {
                .on_open = [this] { opened(); },
                .on_reply = [this](Reply::Value value) { handle_reply(Reply{std::move(value)}); },
                .on_closed = [this](const std::string& cause) { lost(cause); },
            }},
      pinger_{context_->executor, [this] { ping(); }} {}

void SubscriberConnection::open() {
    if (link_.is_closed() && backoff_.allows(Clock::now())) link_.open();
}

void SubscriberConnection::close() {
    link_.close();
    pinger_.stop();
    awaited_.clear();
}

void SubscriberConnection::subscribe(const std::string& channel, AttemptNumber attempt) {
    if (sharded_) send(encode("SSUBSCRIBE", channel), {.command = Command::ssubscribe});
    send(encode("SUBSCRIBE", channel),
         {.command = Command::subscribe, .channel = channel, .attempt = attempt});
    link_.flush();
}

void SubscriberConnection::unsubscribe(const std::string& channel) {
    // The reply to SUNSUBSCRIBE is not awaited: it looks just like the server's own notice that a slot has
    // moved.
    if (sharded_) link_.append(encode("SUNSUBSCRIBE", channel));
    send(encode("UNSUBSCRIBE", channel), {.command = Command::unsubscribe});
    link_.flush();
}

void SubscriberConnection::send(const std::string& bytes, Awaited awaited) {
    link_.append(bytes);
    link_.expect_reply();
    awaited_.push_back(std::move(awaited));
}

void SubscriberConnection::ping() {
    pinger_.start(ping_period);
    if (!awaited_.empty()) return;
    send(encode("PING"), {.command = Command::ping});
    link_.flush();
}

void SubscriberConnection::opened() {
    pinger_.start(ping_period);
    context_->report(address(), true, "connected");
    events_.on_open();
}

void SubscriberConnection::handle_reply(const Reply& reply) {
    if (reply.failed()) {
        const auto& error = reply.error().message;
        const bool for_sunsubscribe = !awaited_.empty() && awaited_.front().command == Command::unsubscribe &&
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
    // If an ACL refused the SUNSUBSCRIBE before it, that error was already counted as this command's reply.
    if (kind == "unsubscribe" && (awaited_.empty() || awaited_.front().command != Command::unsubscribe))
        return;
    answered({});
}

void SubscriberConnection::answered(const std::string& error) {
    if (awaited_.empty()) return lost(fault_at(address(), "a reply came unasked"));
    const Awaited awaited = std::move(awaited_.front());
    awaited_.pop_front();
    if (awaited_.empty()) link_.expect_nothing();
    backoff_.succeeded();

    if (awaited.command == Command::ssubscribe) {
        awaited_.front().error = error;
    } else if (awaited.command == Command::subscribe) {
        events_.on_answer(awaited.channel, awaited.attempt, awaited.error.empty() ? error : awaited.error);
    }
}

void SubscriberConnection::lost(const std::string& cause) {
    close();
    backoff_.failed(Clock::now());
    context_->report(address(), false, cause);
    events_.on_lost(*this);
}

}  // namespace seckill::redis
