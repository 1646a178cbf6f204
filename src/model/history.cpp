#include "model/history.hpp"

#include <ranges>

#include <boost/json.hpp>

namespace seckill {
namespace {

namespace json = boost::json;

template <typename T>
json::value or_null(const std::optional<T>& value) {
    return value ? json::value(*value) : json::value{};
}

template <typename T>
std::optional<T> unless_null(const json::value& value) {
    return value.is_null() ? std::nullopt : std::optional{json::value_to<T>(value)};
}

}  // namespace

std::vector<HistoryEntry> history_of(const Order& order) {
    using enum OrderState;
    std::vector<HistoryEntry> history;
    const auto add = [&](OrderState state, std::optional<Instant> time, std::optional<std::string> by,
                         const RequestIds& request = {}) {
        history.push_back({cause_of(state), state, time, std::move(by), order.quantity});
        history.back().request = request;
    };
    if (order.state == queued || order.state == rejected) {
        add(order.state, order.create_time, std::string{order.state == queued ? by_buyer : by_system});
        return history;
    }

    add(unpaid, order.create_time, std::string{by_system}, order.buy_request);
    const bool was_given_back = !order.later_changes.empty() && order.later_changes.back().state == cancelled;
    if (order.was_paid() || was_given_back) {
        add(paid, order.pay_time, order.paid_by, order.pay_request);
        history.back().amount = order.pay_value;
    } else if (order.state != unpaid) {
        add(order.state, order.end_time, order.ended_by, order.cancel_request);
    }
    history.insert(history.end(), order.later_changes.begin(), order.later_changes.end());
    return history;
}

std::string pack_changes(std::span<const HistoryEntry> changes) {
    std::string packed;
    for (const auto& [cause, state, time, by, units, amount, restocks, reason, request_digest, request] :
         changes) {
        const auto seconds = time ? json::value(time->time_since_epoch().count() / 1000) : json::value{};
        packed += json::serialize(json::array{name(cause), name(state), seconds, or_null(by), units,
                                              or_null(amount), restocks, or_null(reason), request_digest,
                                              request.packed});
        packed += '\n';
    }
    return packed;
}

std::vector<HistoryEntry> unpack_changes(std::string_view packed) {
    std::vector<HistoryEntry> changes;
    for (const auto line : packed | std::views::split('\n')) {
        if (line.empty()) continue;
        const auto parts = json::parse(std::string_view{line.begin(), line.end()});
        const auto seconds = unless_null<std::int64_t>(parts.at(2));
        changes.push_back(
            {.cause = parse_cause(parts.at(0).as_string()).value(),
             .state = parse_order_state(parts.at(1).as_string()).value(),
             .time = seconds ? std::optional{Instant{std::chrono::seconds{*seconds}}} : std::nullopt,
             .by = unless_null<std::string>(parts.at(3)),
             .units = parts.at(4).as_int64(),
             .amount = unless_null<std::int64_t>(parts.at(5)),
             .restocks = parts.at(6).as_bool(),
             .reason = unless_null<std::string>(parts.at(7)),
             .request_digest = std::string{parts.at(8).as_string()}});
        if (parts.as_array().size() > 9)
            changes.back().request = RequestIds::from_word(parts.at(9).as_string());
    }
    return changes;
}

void complete_from_state(Order& order) {
    using enum OrderState;
    auto& changes = order.later_changes;
    if (!order.was_paid() || order.state == paid || (!changes.empty() && changes.back().state == order.state))
        return;
    HistoryEntry change{.cause = order.state == redeemed ? Cause::redeem : Cause::refund,
                        .state = order.state,
                        .time = order.state == redeemed ? order.use_time : order.refund_time,
                        .by = changes.empty() && order.state != refunding ? order.ended_by : std::nullopt,
                        .units = order.quantity - order.redeemed_quantity - order.refunded_quantity};
    if (order.state == redeemed) order.redeemed_quantity += change.units;
    if (order.state == refunded) {
        change.amount = order.pay_value.value_or(0) - order.refunded_value;
        order.refunded_value += *change.amount;
        order.refunded_quantity += change.units;
    }
    changes.push_back(std::move(change));
}

}  // namespace seckill
