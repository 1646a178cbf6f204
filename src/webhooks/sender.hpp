#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include <boost/json/object.hpp>

#include "journal/stores.hpp"
#include "model/order.hpp"
#include "model/webhook.hpp"

namespace seckill::webhooks {

/// Events as the API shows them.
struct RenderEvent {
    std::function<boost::json::object(const Event&)> of_order;
    std::function<boost::json::object(const LineEvent&)> of_line;
};

/// The value of `webhook-signature`, by Standard Webhooks.
std::string webhook_signature(const Webhook& webhook, std::string_view id, std::int64_t timestamp,
                              std::string_view body);

/// Sends batch after batch, each until the endpoint accepts it, and only then moves the cursor. So two
/// senders at once may repeat events, but cannot skip one.
void send_events(const Webhook& webhook, const StoreOptions& options, const RenderEvent& render,
                 const std::stop_token& stop);

}  // namespace seckill::webhooks
