#include "purchase/activity_log.hpp"

#include <map>

namespace seckill::purchase {
namespace {

/// Adds one event loop's second to the sale's record, which is kept for an hour.
void add_activity(redis::Request& request, const Keys& keys, SaleId sale, const Activity& activity) {
    constexpr std::chrono::hours kept{1};
    const auto key = keys.of({sale}, Key::activity);
    const Instant oldest = activity.second - kept;
    request.add("XADD", key, "MINID", "~", oldest.time_since_epoch().count(), "*",
                to_stream_fields(activity));
    request.add("EXPIRE", key, std::chrono::seconds{kept}.count());
}

}  // namespace

void ActivityLog::count(SaleId sale, Outcome outcome, std::chrono::microseconds latency,
                        std::optional<std::int64_t> stock) {
    const auto followed = stock ? sales_.try_emplace(sale).first : sales_.find(sale);
    if (followed == sales_.end()) return;
    followed->second.count(outcome, latency);
    if (stock) followed->second.stock = *stock;
}

redis::Request ActivityLog::flush(const Keys& keys, std::chrono::sys_seconds second) {
    std::erase_if(sales_, [](const auto& each) { return each.second.empty(); });
    redis::Request request;
    for (auto& [sale, activity] : sales_) {
        activity.second = second;
        add_activity(request, keys, sale, activity);
        activity = {.stock = activity.stock};
    }
    return request;
}

std::vector<Activity> read_activity(Redis& redis, SaleId sale, Instant since) {
    const auto reply = redis.run("XREVRANGE", redis.keys().of({sale}, Key::activity), "+",
                                 since.time_since_epoch().count(), "COUNT", 20'000);
    std::map<std::chrono::sys_seconds, Activity> seconds;
    for (const auto& entry : reply.array()) {
        std::vector<std::string_view> fields;
        for (const auto& field : entry.array().at(1).array()) fields.emplace_back(field.text());
        const auto activity = read_activity_entry(fields);
        if (!activity) continue;
        if (const auto [known, added] = seconds.try_emplace(activity->second, *activity); !added)
            known->second.merge(*activity);
    }
    std::vector<Activity> points;
    points.reserve(seconds.size());
    for (const auto& [second, activity] : seconds) points.push_back(activity);
    return points;
}

}  // namespace seckill::purchase
