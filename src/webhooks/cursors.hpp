#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "journal/records.hpp"

/// How far each webhook has got. The journal has each delivery, so a restore sends no event again.
namespace seckill::webhooks {

struct WebhookCursor {
    std::string name;
    /// The last event that the endpoint accepted.
    std::int64_t delivered = 0;
    /// If it is past `delivered`, the last event of a batch that the endpoint may have seen.
    std::int64_t sending = 0;
    std::int64_t rewinds = 0;
    std::optional<Instant> delivery_time;
    /// Failed attempts since then.
    std::int64_t failures = 0;
    std::optional<std::string> last_error;
    std::optional<Instant> error_time;
    /// The endpoint asked for no more, until a rewind.
    bool disabled = false;
    /// Whose turn it is to send; empty if nobody's.
    std::string notifier;
};

struct WebhookStatus {
    WebhookCursor cursor;
    /// Events that wait, and how long the first of them has.
    std::int64_t lag = 0;
    std::chrono::seconds lag_time{};
};

/// The webhooks of `names`, and any other that a notifier is serving.
std::vector<WebhookStatus> webhook_statuses(Reader& mysql, std::span<const std::string> names);

/// A webhook that is new starts at the oldest event.
WebhookCursor webhook_cursor(Records& mysql, const std::string& name);

/// Gives `notifier` the turn for `lease` from now, unless another has it.
void take_webhook_turn(Records& mysql, std::string_view name, std::string_view notifier,
                       std::chrono::milliseconds lease);
void end_webhook_turn(Records& mysql, std::string_view name, std::string_view notifier);

// These three do nothing if the cursor has moved or was rewound since `cursor` was read.
void record_sending(Records& mysql, const WebhookCursor& cursor, std::int64_t last_event);
void record_delivery(Records& mysql, const WebhookCursor& cursor, std::int64_t last_event);
void record_failed_delivery(Records& mysql, const WebhookCursor& cursor, std::string_view error,
                            bool disable);

/// The last event of the feed that each of its webhooks has accepted which is among `names`, or which a
/// notifier has served `recently`. Nothing if there is no such webhook.
std::optional<std::int64_t> delivered_to_all(Reader& mysql, Feed feed, std::span<const std::string> names,
                                             std::chrono::seconds recently);

/// Makes `next_event` the next to be sent, or without it the next that happens, and returns its number.
/// 0 is the oldest that is kept. Throws `Invalid` for an earlier or a later one.
std::int64_t rewind_webhook(Records& mysql, const std::string& name, std::optional<std::int64_t> next_event);

}  // namespace seckill::webhooks
