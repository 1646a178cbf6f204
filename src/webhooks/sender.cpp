#include "webhooks/sender.hpp"

#include <algorithm>
#include <random>

#include <fmt/core.h>
#include <boost/json/serialize.hpp>

#include "base/crypto.hpp"
#include "base/http_client.hpp"
#include "base/log.hpp"
#include "base/threads.hpp"
#include "orders/events.hpp"
#include "orders/line_events.hpp"
#include "webhooks/cursors.hpp"
#include "webhooks/metrics.hpp"

namespace seckill::webhooks {
namespace {

WebhookMetric webhook_events{"counter", "webhook_events_total", "Events that a webhook's endpoint accepted."};
WebhookMetric webhook_failures{"counter", "webhook_failures_total", "Deliveries to a webhook that failed."};

struct RenderedEvent {
    std::int64_t sequence = 0;
    Instant time;
    std::string json;
};

class WebhookSender {
public:
    using Pause = std::chrono::milliseconds;

    WebhookSender(const Webhook& webhook, const StoreOptions& options, const RenderEvent& render)
        : webhook_{webhook}, render_{render}, stores_{options} {}

    /// Makes one attempt, if any event waits. Returns how long to rest before the next.
    Pause send_batch(const std::stop_token& stop) {
        constexpr Pause rest{100};
        const auto cursor = webhook_cursor(mysql_, webhook_.name);
        if (cursor.disabled) return std::chrono::seconds{1};
        auto events = read_events_after(cursor.delivered);
        if (has_missed_events(cursor, events)) return rest;
        if (events.empty()) return rest;
        const bool more_wait = events.size() == most_events_;

        // A batch that is sent again, even by another process, has the same events and so the same id.
        if (cursor.sending >= events.front().sequence)
            std::erase_if(events, [&](const auto& event) { return event.sequence > cursor.sending; });
        const auto last = events.back().sequence;
        if (last != cursor.sending) record_sending(mysql_, cursor, last);

        const auto reply = http_.send(request_for(events, cursor.rewinds), stop);
        if (reply && reply->status / 100 == 2) {
            record_delivery(mysql_, cursor, last);
            webhook_events.add(webhook_.name, std::ssize(events));
            failures_ = 0;
            return more_wait ? Pause{} : rest;
        }
        if (stop.stop_requested()) return {};
        if (reply && reply->status == 413 && events.size() > 1) {
            most_events_ = events.size() / 2;
            log::info("webhook_batch_halved",
                      {{"webhook", webhook_.name}, {"events", std::ssize(events) / 2}});
            return {};
        }
        record_failure(cursor, reply);
        return std::max<Pause>(next_backoff(), reply ? std::min(reply->retry_after, longest_retry_after)
                                                     : std::chrono::seconds{});
    }

private:
    static constexpr std::chrono::seconds longest_retry_after = std::chrono::minutes{10};

    std::vector<RenderedEvent> read_events_after(std::int64_t delivered) {
        const auto rendered = [](const auto& events, const auto& render) {
            std::vector<RenderedEvent> texts;
            texts.reserve(events.size());
            for (const auto& event : events)
                texts.push_back({event.sequence, event.time, boost::json::serialize(render(event))});
            return texts;
        };
        return feed_ == Feed::orders
                   ? rendered(orders::read_events(mysql_, delivered, most_events_), render_.of_order)
                   : rendered(orders::read_line_events(mysql_, delivered, most_events_), render_.of_line);
    }

    /// Events are not kept for a webhook that is out of the settings. One that is put back must not pass over
    /// them in silence.
    bool has_missed_events(const WebhookCursor& cursor, const std::vector<RenderedEvent>& events) {
        if (cursor.delivered == 0 || (!events.empty() && events.front().sequence == cursor.delivered + 1))
            return false;
        const auto pruned = orders::last_pruned(mysql_, feed_);
        if (pruned <= cursor.delivered) return false;
        const auto cause = fmt::format(
            "the events from {} to {} are no longer kept; nothing is sent until `seckill webhook rewind`",
            cursor.delivered + 1, pruned);
        log::warn("webhook_failed", {{"webhook", webhook_.name}, {"cause", cause}});
        record_failed_delivery(mysql_, cursor, cause, /*disable=*/true);
        return true;
    }

    [[nodiscard]] HttpClient::Request request_for(const std::vector<RenderedEvent>& events,
                                                  std::int64_t rewinds) const {
        auto body = fmt::format(R"({{"type":"{}.events","timestamp":"{}","data":[)",
                                feed_ == Feed::orders ? "order" : "line", Zone{}.format(events.back().time));
        for (const auto& event : events) body.append(event.json).append(",");
        body.back() = ']';
        body += '}';

        // After a rewind the id is new, or a receiver that remembers ids would drop the batch.
        const auto digest = sha256(fmt::format("{} {} {}", webhook_.name, rewinds, sha256(body)));
        const auto id = "msg_" + to_hex(digest.substr(0, 16));
        const auto now = std::chrono::floor<std::chrono::seconds>(current_time()).time_since_epoch().count();
        const auto signature = webhook_signature(webhook_, id, now, body);
        return {.url = webhook_.url,
                .body = std::move(body),
                .headers = {"Content-Type: application/json", "webhook-id: " + id,
                            fmt::format("webhook-timestamp: {}", now), "webhook-signature: " + signature},
                .timeout = webhook_.timeout,
                .most_reply_bytes = 64UL * 1024,
                .cut_long_reply = true,
                .ca_file = webhook_.ca_file};
    }

    /// The reply's body is left out: an error page may quote the endpoint's secrets.
    void record_failure(const WebhookCursor& cursor,
                        const tl::expected<HttpClient::Reply, std::string>& reply) {
        const bool gone = reply && reply->status == 410;
        auto cause = reply ? fmt::format("HTTP {}", reply->status) : reply.error();
        if (reply && reply->status / 100 == 3) cause += "; redirects are not followed";
        if (gone) cause += "; nothing is sent until `seckill webhook rewind`";
        webhook_failures.add(webhook_.name, 1);
        log::warn("webhook_failed", {{"webhook", webhook_.name}, {"cause", cause}});
        record_failed_delivery(mysql_, cursor, cause, gone);
    }

    /// From a quarter of a second to a minute, less up to a quarter by chance.
    Pause next_backoff() {
        const auto full =
            std::min<Pause>(Pause{250} * (1 << std::min(failures_++, 10)), std::chrono::minutes{1});
        std::random_device chance;
        return Pause{std::uniform_int_distribution{full.count() * 3 / 4, full.count()}(chance)};
    }

    const Webhook& webhook_;
    Feed feed_ = feed_of_webhook(webhook_.name);
    const RenderEvent& render_;
    Stores stores_;
    Records& mysql_ = stores_.mysql;
    HttpClient http_;
    std::size_t most_events_ = webhook_.batch;
    int failures_ = 0;
};

}  // namespace

std::string webhook_signature(const Webhook& webhook, std::string_view id, std::int64_t timestamp,
                              std::string_view body) {
    const auto signed_text = fmt::format("{}.{}.{}", id, timestamp, body);
    std::string signatures;
    for (const auto& key : webhook.keys)
        signatures.append(signatures.empty() ? "v1," : " v1,")
            .append(to_base64(hmac_sha256(key, signed_text)));
    return signatures;
}

void send_events(const Webhook& webhook, const StoreOptions& options, const RenderEvent& render,
                 const std::stop_token& stop) {
    webhook_events.add(webhook.name, 0);
    webhook_failures.add(webhook.name, 0);
    WebhookSender sender{webhook, options, render};
    WebhookSender::Pause pause{};
    while (sleep_unless_stopped(stop, pause)) {
        pause = std::chrono::milliseconds{500};
        try_and_log("webhook_events_not_read", [&] { pause = sender.send_batch(stop); });
    }
}

}  // namespace seckill::webhooks
