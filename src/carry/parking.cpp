#include "carry/parking.hpp"

#include "base/log.hpp"

namespace seckill::carry {
namespace {

metrics::Counter parked_in_all{
    {"messages_parked_total", "Messages that were set aside as unreadable or foreign."}};

}  // namespace

void Parking::add(rabbitmq::Delivery delivery) {
    tags_.push_back(delivery.tag);
    messages_.push_back(std::move(delivery.message));
}

void Parking::advance(rabbitmq::Consumer& consumer) {
    if (idle()) return;
    try {
        if (!publisher_) publisher_.emplace(options_, rabbitmq::parked_route);
        for (; sent_ < messages_.size(); ++sent_)
            publisher_->send({&messages_[sent_].body, 1}, messages_[sent_].sender);
        if (!publisher_->confirmed(std::chrono::milliseconds{20})) return;
    } catch (const rabbitmq::Error& error) {
        log::warn("parking_failed", {{"cause", error.what()}});
        sent_ = 0;
        return;
    }
    for (const auto tag : tags_) consumer.acknowledge(tag, /*and_all_before=*/false);
    parked_in_all.add(std::ssize(tags_));
    forget();
}

void Parking::forget() {
    tags_.clear();
    messages_.clear();
    publisher_.reset();
    sent_ = 0;
}

}  // namespace seckill::carry
