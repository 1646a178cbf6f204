#include "purchase/activity_log.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <span>

namespace seckill::purchase {
namespace {

/// Adds one event loop's second to the sale's record, which is kept for an hour.
void add_activity(redis::Request& request, const Keys& keys, SaleId sale, const Activity& activity) {
    constexpr std::chrono::hours kept{1};
    std::string figures;
    append_packed(figures, activity.second.time_since_epoch().count());
    append_packed(figures, activity.stock);
    const std::span replies{activity.replies};
    for (const auto count : replies.first(plain_outcomes)) append_packed(figures, count);
    for (const auto count : activity.latencies) append_packed(figures, count);
    // These come last, and only if there are any, so that release 0.1.0 can read the seconds of a plain sale.
    if (std::reduce(replies.begin() + plain_outcomes, replies.end()) > 0) {
        for (const auto count : replies.subspan(plain_outcomes)) append_packed(figures, count);
    }

    const auto key = keys.of({sale}, Key::activity);
    const Instant oldest = activity.second - kept;
    request.add("XADD", key, "MINID", "~", oldest.time_since_epoch().count(), "*", "figures", figures);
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
        auto figures = unpack_numbers(entry.array().at(1).array().at(1).text());
        Activity activity;
        if (figures.size() < 2 + plain_outcomes + activity.latencies.size()) continue;
        figures.resize(2 + activity.replies.size() + activity.latencies.size());
        activity.second = std::chrono::sys_seconds{std::chrono::seconds{figures[0]}};
        activity.stock = figures[1];
        auto rest = std::ranges::copy_n(figures.begin() + 2, plain_outcomes, activity.replies.begin()).in;
        rest = std::ranges::copy_n(rest, std::ssize(activity.latencies), activity.latencies.begin()).in;
        std::copy(rest, figures.end(), activity.replies.begin() + plain_outcomes);
        if (const auto [known, added] = seconds.try_emplace(activity.second, activity); !added)
            known->second.merge(activity);
    }
    std::vector<Activity> points;
    points.reserve(seconds.size());
    for (const auto& [second, activity] : seconds) points.push_back(activity);
    return points;
}

}  // namespace seckill::purchase
