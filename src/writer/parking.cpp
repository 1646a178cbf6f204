#include "writer/parking.hpp"

#include "metrics/log.hpp"
#include "metrics/metrics.hpp"

namespace seckill::writer {

void Parking::add(broker::Delivery delivery) {
    tags_.push_back(delivery.tag);
    bodies_.push_back(std::move(delivery.body));
}

void Parking::advance(broker::Consumer& consumer) {
    if (idle()) return;
    try {
        if (!publisher_) publisher_.emplace(options_, broker::parked_route);
        if (sent_ < bodies_.size()) publisher_->send(std::span{bodies_}.subspan(sent_));
        sent_ = bodies_.size();
        if (!publisher_->confirmed(std::chrono::milliseconds{20})) return;
    } catch (const broker::Error& error) {
        log::warn("parking_failed", {{"cause", error.what()}});
        sent_ = 0;
        return;
    }
    for (const auto tag : tags_) consumer.acknowledge(tag, /*and_all_before=*/false);
    metrics::all().parked.add(std::ssize(tags_));
    forget();
}

void Parking::forget() {
    tags_.clear();
    bodies_.clear();
    publisher_.reset();
    sent_ = 0;
}

}  // namespace seckill::writer
