#include "stock/activity.hpp"

#include <algorithm>
#include <map>

#include "domain/text.hpp"

namespace seckill::stock {

void add_activity(redis::Request& request, const Keys& keys, domain::SaleId sale,
                  const domain::Activity& activity) {
    constexpr std::chrono::hours kept{1};
    std::string figures;
    domain::append_packed(figures, activity.second.time_since_epoch().count());
    domain::append_packed(figures, activity.stock);
    for (const auto count : activity.replies) domain::append_packed(figures, count);
    for (const auto count : activity.latencies) domain::append_packed(figures, count);

    const auto key = keys.of(sale, Key::activity);
    const domain::Instant oldest = activity.second - kept;
    request.add("XADD", key, "MINID", "~", oldest.time_since_epoch().count(), "*", "figures", figures);
    request.add("EXPIRE", key, std::chrono::seconds{kept}.count());
}

std::vector<domain::Activity> read_activity(Connection& redis, domain::SaleId sale, domain::Instant since) {
    const auto reply = redis.run("XREVRANGE", redis.keys().of(sale, Key::activity), "+",
                                 since.time_since_epoch().count(), "COUNT", 20'000);
    std::map<std::chrono::sys_seconds, domain::Activity> seconds;
    for (const auto& entry : reply.array()) {
        const auto figures = domain::unpack_numbers(entry.array().at(1).array().at(1).text());
        domain::Activity activity;
        if (figures.size() != 2 + activity.replies.size() + activity.latencies.size()) continue;
        activity.second = std::chrono::sys_seconds{std::chrono::seconds{figures[0]}};
        activity.stock = figures[1];
        const auto rest =
            std::ranges::copy_n(figures.begin() + 2, std::ssize(activity.replies), activity.replies.begin())
                .in;
        std::copy(rest, figures.end(), activity.latencies.begin());
        if (const auto [known, added] = seconds.try_emplace(activity.second, activity); !added)
            known->second.merge(activity);
    }
    std::vector<domain::Activity> points;
    points.reserve(seconds.size());
    for (const auto& [second, activity] : seconds) points.push_back(activity);
    return points;
}

}  // namespace seckill::stock
