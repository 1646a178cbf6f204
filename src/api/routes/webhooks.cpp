#include "api/routes/webhooks.hpp"

#include <array>

#include "api/envelope.hpp"

namespace seckill::api {
namespace {

std::string_view state_of_webhook(const webhooks::WebhookCursor& cursor) {
    if (cursor.disabled) return "disabled";
    if (cursor.notifier.empty()) return "no_notifier";
    return cursor.failures > 0 ? "failing" : "ok";
}

Reply list_webhooks(const Call& call, Stores& stores) {
    boost::json::array list;
    const auto names = call.context.site.webhook_names.get();
    for (const auto& status : webhooks::webhook_statuses(stores.mysql, *names))
        list.push_back(webhook_json(status, call.zone()));
    return success(std::move(list));
}

}  // namespace

boost::json::object webhook_json(const webhooks::WebhookStatus& status, const Zone& zone) {
    const auto& cursor = status.cursor;
    boost::json::object view{
        {"name", cursor.name}, {"state", state_of_webhook(cursor)},     {"delivered", cursor.delivered},
        {"lag", status.lag},   {"lagSeconds", status.lag_time.count()}, {"failures", cursor.failures}};
    if (cursor.delivery_time) view["deliveryTime"] = zone.format(*cursor.delivery_time);
    if (cursor.last_error) view["lastError"] = *cursor.last_error;
    if (cursor.error_time) view["errorTime"] = zone.format(*cursor.error_time);
    return view;
}

std::span<const Route> webhook_routes() {
    static constexpr std::array routes{
        Route{"GET", "/admin/webhooks", Access::read, list_webhooks},
    };
    return routes;
}

}  // namespace seckill::api
