#include "webhooks/notifier.hpp"

#include <algorithm>
#include <map>

#include "base/crypto.hpp"
#include "base/log.hpp"
#include "base/threads.hpp"
#include "webhooks/cursors.hpp"
#include "webhooks/metrics.hpp"

namespace seckill::webhooks {
namespace {

WebhookMetric webhook_lag_events{"gauge", "webhook_lag_events", "Events that wait for a webhook."};
WebhookMetric webhook_lag_seconds{"gauge", "webhook_lag_seconds",
                                  "How long the oldest of a webhook's waiting events has waited."};

class Notifier {
public:
    explicit Notifier(const NotifierOptions& options) : options_{options}, stores_{options.stores} {}
    Notifier(const Notifier&) = delete;

    ~Notifier() {
        for (auto& [name, turn] : turns_) turn.sender.request_stop();
        // If MySQL fails, the other turns end by themselves, sooner than it would fail again.
        try_and_log("webhook_turn_not_ended", [this] {
            while (!turns_.empty()) end_turn(turns_.begin()->first);
        });
    }

    void follow_settings() {
        const auto webhooks = options_.webhooks.get();
        std::vector<std::string> names;
        for (const auto& webhook : *webhooks) names.push_back(webhook.name);
        for (auto next = turns_.begin(); next != turns_.end();) {
            const auto& [name, turn] = *next++;
            if (std::ranges::count(*webhooks, turn.webhook) == 0) end_turn(name);
        }
        for (const auto& webhook : *webhooks) renew_turn(webhook);
        measure_lag(names);
    }

private:
    struct Turn {
        Webhook webhook;
        std::int64_t rewinds = 0;
        std::jthread sender;
    };

    void renew_turn(const Webhook& webhook) {
        auto cursor = webhook_cursor(mysql_, webhook.name);
        if (cursor.notifier.empty() || cursor.notifier == id_) {
            take_webhook_turn(mysql_, webhook.name, id_, options_.lease);
            cursor = webhook_cursor(mysql_, webhook.name);
        }
        const auto turn = turns_.find(webhook.name);
        if (cursor.notifier != id_) {
            turns_.erase(webhook.name);
        } else if (turn == turns_.end() || turn->second.rewinds != cursor.rewinds) {
            // A new sender does not sit out the backoff of the one before the rewind.
            turns_.erase(webhook.name);
            log::info("webhook_sending", {{"webhook", webhook.name}, {"after", cursor.delivered}});
            const auto send = [this, webhook](const std::stop_token& stop) {
                send_events(webhook, options_.stores, options_.render, stop);
            };
            turns_[webhook.name] = {webhook, cursor.rewinds, start_thread("webhook", send)};
        }
    }

    void end_turn(const std::string& name) {
        auto ended = turns_.extract(name);
        ended.mapped().sender = {};
        end_webhook_turn(mysql_, ended.key(), id_);
    }

    void measure_lag(const std::vector<std::string>& names) {
        std::map<std::string, std::int64_t> events;
        std::map<std::string, std::int64_t> seconds;
        if (!names.empty()) {
            for (const auto& status : webhook_statuses(mysql_, names)) {
                events[status.cursor.name] = status.lag;
                seconds[status.cursor.name] = status.lag_time.count();
            }
        }
        webhook_lag_events.set_all(std::move(events));
        webhook_lag_seconds.set_all(std::move(seconds));
    }

    const NotifierOptions& options_;
    const std::string id_ = random_hex();
    Stores stores_;
    Records& mysql_ = stores_.mysql;
    std::map<std::string, Turn> turns_;
};

}  // namespace

std::jthread start_notifier(const NotifierOptions& options) {
    return start_thread("notifier", [options](const std::stop_token& stop) {
        Notifier notifier{options};
        do {
            try_and_log("notifier_failed", [&] { notifier.follow_settings(); });
        } while (sleep_unless_stopped(stop, std::min(options.lease / 3, std::chrono::milliseconds{500})));
    });
}

}  // namespace seckill::webhooks
