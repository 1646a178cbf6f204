#include "gateway/activity_log.hpp"

#include "stock/activity.hpp"

namespace seckill::gateway {

void ActivityLog::count(domain::SaleId sale, domain::Outcome outcome, std::chrono::microseconds latency,
                        std::optional<std::int64_t> stock) {
    const auto followed = stock ? sales_.try_emplace(sale).first : sales_.find(sale);
    if (followed == sales_.end()) return;
    followed->second.count(outcome, latency);
    if (stock) followed->second.stock = *stock;
}

redis::Request ActivityLog::flush(const stock::Keys& keys, std::chrono::sys_seconds second) {
    std::erase_if(sales_, [](const auto& each) { return each.second.empty(); });
    redis::Request request;
    for (auto& [sale, activity] : sales_) {
        activity.second = second;
        stock::add_activity(request, keys, sale, activity);
        activity = {.stock = activity.stock};
    }
    return request;
}

}  // namespace seckill::gateway
