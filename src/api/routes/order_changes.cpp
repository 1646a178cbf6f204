#include <array>

#include "api/routes/order_replies.hpp"
#include "orders/payments.hpp"

namespace seckill::api {
namespace {

orders::ChangeRequest request_for(const Call& call, Change change) {
    return {.order = call.id<OrderId>(),
            .instruction = {.change = change, .actor = std::string{call.actor}, .request = call.request.ids}};
}

/// All fields of these calls are optional, and so is their body.
Input fields_of(const Call& call) {
    return call.has_body() ? call.body() : Input{{}};
}

/// A field that is there but empty must not be read as "all of it".
std::optional<std::int64_t> figure_in(const Input& fields, std::string_view name, std::int64_t least) {
    const auto figure = fields.integer(name, least);
    if (!figure && fields.mentions(name)) throw Invalid{name, "must be a whole number"};
    return figure;
}

/// Sending a request again with other conditions does not make it another request.
void read_key_and_conditions(const Call& call, const Input& fields, orders::ChangeRequest& request) {
    request.checked = fields.boolean("checked").value_or(false);
    request.instruction.history_length = figure_in(fields, "historyLength", 0);
    boost::json::object content;
    for (const auto* name : {"quantity", "amount", "restock", "pending", "paymentId"}) {
        if (const auto* const value = fields.find(name)) content[name] = *value;
    }
    request.key = call.key(content.empty() ? "" : Input{content}.canonical());
    call.done_with_body();
}

Task<http::Response> checkout(const Call& call) {
    auto request = request_for(call, Change::checkout);
    const auto until = required(call.body().time("until", call.zone()), "until");
    const auto now = current_time();
    // `until` has lost the fraction of its second.
    if (until < std::chrono::floor<std::chrono::seconds>(now) || until > now + longest_checkout)
        throw Invalid{"until", "must be in the future, and at most 24 hours from now"};
    request.instruction.until = until;
    return change_order(call, std::move(request));
}

/// Providers have fields of that name with all kinds of values, and only a short text is kept.
std::optional<std::string> pay_method_in(const Input& fields) try {
    constexpr std::size_t longest_pay_method = 255;
    return fields.text("payMethod", longest_pay_method);
} catch (const Invalid&) {
    return std::nullopt;
}

Task<http::Response> pay(const Call& call) {
    auto request = request_for(call, Change::pay);
    const auto& fields = call.body();
    auto& payment = request.instruction.payment;
    payment.id = fields.filled_text("paymentId", orders::longest_payment_id);
    // The money has moved, so no extra field may refuse it, not even another spelling of these.
    if (fields.mentions("payType")) payment.type = fields.integer("payType", 1, 3);
    if (fields.mentions("payMethod")) payment.method = pay_method_in(fields);
    if (fields.mentions("amount")) request.instruction.amount = fields.integer("amount", 0);
    return change_order(call, std::move(request));
}

Task<http::Response> cancel(const Call& call) {
    return change_order(call, request_for(call, Change::cancel));
}

template <Change Kind>
Task<http::Response> scan(const Call& call) {
    auto request = request_for(call, Kind);
    const auto fields = fields_of(call);
    request.instruction.quantity = figure_in(fields, "quantity", 1);
    read_key_and_conditions(call, fields, request);
    return change_order(call, std::move(request));
}

Task<http::Response> refund(const Call& call) {
    const auto fields = fields_of(call);
    auto request =
        request_for(call, fields.boolean("pending").value_or(false) ? Change::begin_refund : Change::refund);
    auto& instruction = request.instruction;
    instruction.quantity = figure_in(fields, "quantity", 0);
    instruction.amount = figure_in(fields, "amount", 0);
    instruction.restock = fields.boolean("restock");
    instruction.reason = fields.text("reason", longest_reason);
    if (fields.mentions("paymentId"))
        instruction.payment.id = fields.filled_text("paymentId", orders::longest_payment_id);
    read_key_and_conditions(call, fields, request);
    return change_order(call, std::move(request));
}

}  // namespace

std::span<const Route> order_change_routes() {
    static constexpr std::array<std::string_view, 1> of_checkout{"until"};
    static constexpr std::array<std::string_view, 3> of_scan{"quantity", "checked", "historyLength"};
    static constexpr std::array<std::string_view, 8> of_refund{
        "quantity", "amount", "restock", "reason", "pending", "paymentId", "checked", "historyLength"};
    constexpr auto only = [](Takes::Names body) { return Takes{.body = body, .query = Takes::Names{}}; };
    static constexpr std::array routes{
        Route{"POST", "/admin/orders/{orderId}/checkout", Access::orders, checkout, Lane::usual,
              only(of_checkout)},
        Route{"POST", "/admin/orders/{orderId}/pay", Access::orders, pay},
        Route{"POST", "/admin/orders/{orderId}/cancel", Access::orders, cancel, Lane::usual, takes_nothing},
        Route{"POST", "/admin/orders/{orderId}/redeem", Access::redeem, scan<Change::redeem>, Lane::usual,
              only(of_scan)},
        Route{"POST", "/admin/orders/{orderId}/unredeem", Access::redeem, scan<Change::unredeem>, Lane::usual,
              only(of_scan)},
        Route{"POST", "/admin/orders/{orderId}/refund", Access::orders, refund, Lane::usual, only(of_refund)},
    };
    return routes;
}

}  // namespace seckill::api
