#include "webhooks/cursors.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/invalid.hpp"
#include "base/text.hpp"
#include "model/webhook.hpp"
#include "orders/events.hpp"
#include "orders/line_events.hpp"
#include "webhooks_sql.hpp"

namespace seckill::webhooks {
namespace {

/// Without a name, all.
std::vector<WebhookCursor> read_cursors(Reader& mysql, std::optional<std::string_view> name) {
    std::vector<WebhookCursor> cursors;
    mysql.query(statement(sql::select_webhooks, name), [&](Row row) {
        auto& cursor = cursors.emplace_back();
        row.read(cursor.name, cursor.delivered, cursor.sending, cursor.rewinds, cursor.delivery_time,
                 cursor.failures, cursor.last_error, cursor.error_time, cursor.disabled, cursor.notifier);
    });
    return cursors;
}

std::int64_t newest_stored_event(Reader& mysql, Feed feed) {
    return mysql.value(statement(sql::newest_event_for_webhooks, orders::table_of(feed))).value_or(0);
}

WebhookStatus with_lag(Reader& mysql, WebhookCursor cursor) {
    const auto feed = feed_of_webhook(cursor.name);
    const auto behind = [&](const auto& next) -> WebhookStatus {
        if (next.empty()) return {std::move(cursor)};
        const auto waited = std::chrono::floor<std::chrono::seconds>(current_time() - next.front().time);
        return {std::move(cursor), newest_stored_event(mysql, feed) - next.front().sequence + 1,
                std::max(waited, std::chrono::seconds{})};
    };
    return feed == Feed::orders ? behind(orders::read_events(mysql, cursor.delivered, 1))
                                : behind(orders::read_line_events(mysql, cursor.delivered, 1));
}

Rows row_of(std::string_view name) {
    return {"seckill_webhook", statement("name = CAST(? AS BINARY)", name)};
}

Sql change_of(const WebhookCursor& cursor, const Sql& change) {
    return statement(sql::change_webhook_cursor, change, cursor.name, cursor.delivered, cursor.rewinds);
}

void write_alone(Records& mysql, const auto& what_to_journal, const Sql& sql) {
    mysql.transact([&](Transaction& transaction) { return transaction.write(what_to_journal, sql) > 0; });
}

}  // namespace

std::vector<WebhookStatus> webhook_statuses(Reader& mysql, std::span<const std::string> names) {
    auto cursors = read_cursors(mysql, std::nullopt);
    for (const auto& name : names) {
        if (std::ranges::count(cursors, name, &WebhookCursor::name) == 0) cursors.push_back({.name = name});
    }
    std::ranges::sort(cursors, {}, &WebhookCursor::name);
    std::vector<WebhookStatus> statuses;
    for (auto& cursor : cursors) {
        if (!cursor.notifier.empty() || std::ranges::count(names, cursor.name) > 0)
            statuses.push_back(with_lag(mysql, std::move(cursor)));
    }
    return statuses;
}

WebhookCursor webhook_cursor(Records& mysql, const std::string& name) {
    if (auto found = read_cursors(mysql, name); !found.empty()) return std::move(found.front());
    write_alone(mysql, Unjournalled::harmless_to_lose, statement(sql::add_webhook, name));
    return {.name = name};
}

void take_webhook_turn(Records& mysql, std::string_view name, std::string_view notifier,
                       std::chrono::milliseconds lease) {
    write_alone(mysql, Unjournalled::harmless_to_lose,
                statement(sql::take_webhook_turn, name, notifier, lease));
}

void end_webhook_turn(Records& mysql, std::string_view name, std::string_view notifier) {
    write_alone(mysql, Unjournalled::harmless_to_lose, statement(sql::end_webhook_turn, name, notifier));
}

void record_sending(Records& mysql, const WebhookCursor& cursor, std::int64_t last_event) {
    write_alone(mysql, Unjournalled::harmless_to_lose,
                change_of(cursor, statement(sql::set_webhook_sending, last_event)));
}

void record_delivery(Records& mysql, const WebhookCursor& cursor, std::int64_t last_event) {
    write_alone(mysql, row_of(cursor.name),
                change_of(cursor, statement(sql::set_webhook_delivered, last_event)));
}

void record_failed_delivery(Records& mysql, const WebhookCursor& cursor, std::string_view error,
                            bool disable) {
    const auto change = change_of(cursor, statement(sql::set_webhook_failed, printable(error, 500), disable));
    if (disable) {
        write_alone(mysql, row_of(cursor.name), change);
    } else {
        write_alone(mysql, Unjournalled::harmless_to_lose, change);
    }
}

std::optional<std::int64_t> delivered_to_all(Reader& mysql, Feed feed, std::span<const std::string> names,
                                             std::chrono::seconds recently) {
    auto least =
        mysql.value(statement(sql::least_delivered, recently, line_webhook_suffix, feed == Feed::line));
    for (const auto& name : names) {
        if (feed_of_webhook(name) != feed) continue;
        const auto cursors = read_cursors(mysql, name);
        const auto delivered = cursors.empty() ? 0 : cursors.front().delivered;
        least = std::min(least.value_or(delivered), delivered);
    }
    return least;
}

std::int64_t rewind_webhook(Records& mysql, const std::string& name, std::optional<std::int64_t> next_event) {
    const auto feed = feed_of_webhook(name);
    const auto pruned = orders::last_pruned(mysql, feed);
    const auto newest = std::max(newest_stored_event(mysql, feed), pruned);
    const auto next = next_event == 0 ? pruned + 1 : next_event.value_or(newest + 1);
    if (next <= pruned)
        throw Invalid{"SEQUENCE", fmt::format("is before the oldest event that is kept, {}", pruned + 1)};
    if (next > newest + 1) throw Invalid{"SEQUENCE", fmt::format("is past the newest event, {}", newest)};
    write_alone(mysql, row_of(name),
                statement(sql::add_webhook, name).then(statement(sql::rewind_webhook, next - 1, name)));
    return next;
}

}  // namespace seckill::webhooks
