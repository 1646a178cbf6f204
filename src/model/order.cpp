#include "model/order.hpp"

#include <algorithm>

namespace seckill {

std::optional<OrderState> parse_order_state(std::string_view text) {
    const auto* const found = std::ranges::find(order_state_names, text);
    if (found == order_state_names.end()) return std::nullopt;
    return static_cast<OrderState>(found - order_state_names.begin());
}

std::string_view cause_of(OrderState state) {
    constexpr std::array<std::string_view, order_state_names.size()> causes{
        "buy", "store", "pay", "redeem", "cancel", "expire", "refund", "refund", "reject"};
    return causes[static_cast<std::size_t>(state)];
}

std::vector<HistoryEntry> history_of(const Order& order) {
    using enum OrderState;
    if (order.state == queued) return {{queued, order.create_time, std::string{by_buyer}}};
    if (order.state == rejected) return {{rejected, order.create_time, std::string{by_system}}};

    std::vector<HistoryEntry> history{{unpaid, order.create_time, std::string{by_system}}};
    if (order.state == cancelled || order.state == expired) {
        history.push_back({order.state, order.end_time, order.ended_by});
    } else if (order.state != unpaid) {
        history.push_back({paid, order.pay_time, order.paid_by});
        if (order.state != paid) {
            history.push_back(
                {order.state, order.state == redeemed ? order.use_time : order.refund_time, order.ended_by});
        }
    }
    return history;
}

}  // namespace seckill
