#include "purchase/id_pool.hpp"

#include <algorithm>
#include <cassert>
#include <ranges>

#include <fmt/core.h>

#include "base/log.hpp"
#include "purchase_lua.hpp"

namespace seckill::purchase {

redis::Request IdPool::request(std::size_t count) const {
    static const redis::Script script{lua::reserve_serials_lua};
    const auto day = std::chrono::floor<std::chrono::days>(second_);
    const std::chrono::year_month_day date{day};
    const auto counter = fmt::format("{0}:{2}{1}{3:02}{1}{4:02}", counter_.prefix, counter_.date_separator,
                                     int{date.year()}, unsigned{date.month()}, unsigned{date.day()});
    redis::Request request;
    request.call(script, {counter, fmt::format("seckill:serials:{{{}}}", counter)},
                 day.time_since_epoch().count(), count);
    return request;
}

IdPool::Update IdPool::update(const redis::Reply& reply, std::size_t count) {
    if (reply.failed()) {
        log::warn("order_ids_unavailable", {{"cause", reply.error().message}});
        serials_.clear();
        return Update::unavailable;
    }
    const auto& parts = reply.array();
    second_ = std::chrono::sys_seconds{std::chrono::seconds{parts.at(0).integer()}};
    if (parts.size() == 1) {
        serials_.clear();
        return Update::too_early;
    }
    if (reply.origin() != origin_ || parts.at(1).integer() != guard_born_) {
        origin_ = reply.origin();
        guard_born_ = parts.at(1).integer();
        serials_.clear();
        // Each day's counter is new in its first second, which must not stall a sale that opens then.
        const bool day_begins = second_ == std::chrono::floor<std::chrono::days>(second_);
        first_usable_ = day_begins ? second_ : second_ + std::chrono::seconds{1};
    }
    if (second_ < first_usable_) return Update::too_early;

    const auto last = parts.at(2).integer();
    if (last >= own_serial_bit) {
        log::warn("order_ids_unavailable", {{"cause", "today's counter has passed 2^31"}});
        return Update::unavailable;
    }
    for (auto serial = last - static_cast<std::int64_t>(count) + 1; serial <= last; ++serial) {
        serials_.push_back(static_cast<std::uint32_t>(serial) | own_serial_bit);
    }
    return Update::ready;
}

std::vector<OrderId> IdPool::take(std::size_t count) {
    std::vector<OrderId> ids(std::min(count, serials_.size()));
    for (auto& id : ids) {
        id = make_order_id(second_, serials_.front());
        serials_.pop_front();
    }
    return ids;
}

void IdPool::give_back(std::span<const OrderId> ids) {
    for (const auto id : ids | std::views::reverse) {
        const auto serial = static_cast<std::uint32_t>(id);
        assert(id == make_order_id(second_, serial) &&
               "an id from before the last update may be another loop's now");
        serials_.push_front(serial);
    }
}

}  // namespace seckill::purchase
