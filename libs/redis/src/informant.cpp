#include "informant.hpp"

#include "wire.hpp"

namespace seckill::redis {

Informant::Informant(const std::shared_ptr<Context>& context, const Address& address, Peer peer,
                     std::string question, Events events)
    : question_{std::move(question)},
      events_{std::move(events)},
      link_{context,
            address,
            peer,
            {
                .on_open = [this] { send_question(); },
                .on_reply = [this](Reply::Value value) { heard(Reply{std::move(value)}); },
                .on_closed = [this](const std::string& cause) { fail(cause); },
            }} {}

void Informant::ask() {
    if (std::exchange(busy_, true)) return;
    if (link_.is_open()) return send_question();
    link_.open();
}

void Informant::hang_up() {
    busy_ = false;
    link_.close();
}

void Informant::send_question() {
    link_.append(question_);
    link_.expect_reply();
    link_.flush();
}

void Informant::heard(const Reply& reply) {
    try {
        if (!events_.on_reply(reply)) return;
    } catch (const Exception& error) {
        return fail("cannot learn the masters from " + name_of(address()) + ": " + error.what());
    }
    busy_ = false;
    link_.expect_nothing();
}

void Informant::fail(const std::string& cause) {
    hang_up();
    events_.on_failed(cause);
}

}  // namespace seckill::redis
