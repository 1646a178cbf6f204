#include "roles/parking.hpp"

#include "base/log.hpp"

namespace seckill::roles {
namespace {

metrics::Counter parked_in_all{{"messages_parked_total", "Unreadable messages that were set aside."}};

}  // namespace

void Parking::add(rabbitmq::Delivery delivery) {
    tags_.push_back(delivery.tag);
    bodies_.push_back(std::move(delivery.body));
}

void Parking::advance(rabbitmq::Consumer& consumer) {
    if (idle()) return;
    try {
        if (!publisher_) publisher_.emplace(options_, rabbitmq::parked_route);
        if (sent_ < bodies_.size()) publisher_->send(std::span{bodies_}.subspan(sent_));
        sent_ = bodies_.size();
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
    bodies_.clear();
    publisher_.reset();
    sent_ = 0;
}

}  // namespace seckill::roles
