#include "polled_server.hpp"

#include "wire.hpp"

namespace seckill::redis {

PolledServer::PolledServer(const std::shared_ptr<Context>& context, const Address& address, Peer peer,
                           std::string question, Events events)
    : question_{std::move(question)},
      events_{std::move(events)},
      link_{context,
            address,
            peer,
            {
                .on_open = [this] { send_question(); },
                .on_reply = [this](Reply::Value value) { handle_reply(Reply{std::move(value)}); },
                .on_closed = [this](const std::string& cause) { fail(cause); },
            }} {}

void PolledServer::ask() {
    if (std::exchange(busy_, true)) return;
    if (link_.is_open()) return send_question();
    link_.open();
}

void PolledServer::disconnect() {
    busy_ = false;
    link_.close();
}

void PolledServer::send_question() {
    link_.append(question_);
    link_.expect_reply();
    link_.flush();
}

void PolledServer::handle_reply(const Reply& reply) {
    try {
        if (!events_.on_reply(reply)) return;
    } catch (const Exception& error) {
        return fail("cannot learn the masters from " + name_of(address()) + ": " + error.what());
    }
    busy_ = false;
    link_.expect_nothing();
}

void PolledServer::fail(const std::string& cause) {
    disconnect();
    events_.on_failed(cause);
}

}  // namespace seckill::redis
