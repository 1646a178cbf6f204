#include "keeper/duties.hpp"

#include <array>
#include <memory>
#include <utility>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "buyers/ban.hpp"
#include "buyers/erased_list.hpp"
#include "journal/installation.hpp"
#include "journal/requests.hpp"
#include "keeper/beat.hpp"
#include "keeper/recovery.hpp"
#include "keeper/sweep.hpp"
#include "line/draw.hpp"
#include "line/hand_over.hpp"
#include "login/ended_logins.hpp"
#include "orders/events.hpp"
#include "orders/expiry.hpp"
#include "orders/outages.hpp"
#include "orders/payments.hpp"
#include "orders/release.hpp"
#include "orders/set_aside.hpp"
#include "sales/call_off.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"
#include "webhooks/cursors.hpp"

namespace seckill::keeper {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds at_once{0};
constexpr milliseconds soon{250};
constexpr milliseconds now_and_then{2000};

metrics::Gauge set_aside_orders{{"set_aside_orders", "Wins whose row MySQL refuses."}};
metrics::Gauge stray_payments{{"stray_payments", "Payments that have no order, and are yet to be returned."}};
metrics::Gauge queue_messages = metrics::backlog("queue");
metrics::Gauge parked_messages{{"parked_messages", "Messages that lie parked."}};

/// A step keeps its gauge in this, so that it is 0 again when the next keeper takes over the reporting.
std::shared_ptr<metrics::Gauge> reported(metrics::Gauge& gauge) {
    return {&gauge, [](metrics::Gauge* ended) { *ended = 0; }};
}

Duty::Step keep_mysql_whole(Stores& stores, const Webhooks& /*webhooks*/) {
    return [&stores, beat = std::make_shared<Beat>(stores)] {
        if (!recover(stores)) return soon;
        beat->run();
        return milliseconds{1000};
    };
}

Duty::Step compare_sales(Stores& stores, const Webhooks& /*webhooks*/) {
    return [watch = std::make_shared<SaleWatch>(stores)] {
        watch->sweep();
        return watch->pause();
    };
}

Duty::Step expire_orders(Stores& stores, const Webhooks& /*webhooks*/) {
    return [expiry = std::make_shared<orders::Expiry>(stores)] { return expiry->run() ? at_once : soon; };
}

Duty::Step wind_up_sales(Stores& stores, const Webhooks& /*webhooks*/) {
    return [&stores] { return sales::wind_up_called_off_sales(stores) ? at_once : milliseconds{1000}; };
}

Duty::Step release_units(Stores& stores, const Webhooks& /*webhooks*/) {
    return [&stores] {
        orders::apply_owed_releases(stores);
        return soon;
    };
}

Duty::Step serve_lines(Stores& stores, const Webhooks& /*webhooks*/) {
    return [hand_over = std::make_shared<line::HandOver>(stores)] {
        return hand_over->run() ? at_once : hand_over->pause();
    };
}

Duty::Step make_draws(Stores& stores, const Webhooks& /*webhooks*/) {
    return [&stores, drawing = std::make_shared<line::Drawing>(stores)] {
        // A sale with a seed is active until Redis has its ranks.
        std::vector<SaleId> active;
        for (const auto& [key_tag, token] : active_sales(stores.redis).value_or(ActiveSales{}))
            active.push_back(key_tag.sale);
        const auto sales =
            sales_to_draw(stores.mysql, stores.environment.now() + std::chrono::minutes{1}, active);
        const auto live = try_inspect(stores.redis, sales);
        for (std::size_t at = 0; at < sales.size(); ++at) {
            if (live[at]) try_and_log("draw_delayed", [&] { drawing->advance(sales[at], *live[at]); });
        }
        return soon;
    };
}

Duty::Step retry_set_aside_orders(Stores& stores, const Webhooks& /*webhooks*/) {
    return [&stores, count = reported(set_aside_orders), retried_through = OrderId{}]() mutable {
        retried_through = orders::retry_set_aside(stores, retried_through);
        *count = orders::count_set_aside(stores.mysql);
        return now_and_then;
    };
}

/// Deletes some events and idempotency keys that are past `keeper.retain`, but no event that a webhook has
/// yet to accept.
Duty::Step prune(Stores& stores, const Webhooks& webhooks) {
    return [&stores, webhooks] {
        const auto age = std::chrono::ceil<std::chrono::seconds>(stores.policy.retain);
        const auto configured = webhooks.get();
        std::vector<std::string> names;
        for (const auto& webhook : *configured) names.push_back(webhook.name);
        stores.transact([&](Transaction& transaction) {
            orders::prune_outages(transaction);
            prune_requests(transaction, age);
            return true;
        });
        for (const auto feed : {Feed::orders, Feed::line}) {
            stores.transact([&](Transaction& transaction) {
                orders::prune_events(transaction, feed, age,
                                     webhooks::delivered_to_all(transaction, feed, names, age));
                return true;
            });
        }
        return now_and_then;
    };
}

Duty::Step keep_logins_ended(Stores& stores, const Webhooks& /*webhooks*/) {
    return [&stores] {
        login::keep_sessions_ended(stores);
        return now_and_then;
    };
}

Duty::Step keep_bans(Stores& stores, const Webhooks& /*webhooks*/) {
    return [&stores] {
        login::keep_ban_copy(stores);
        buyers::take_banned_out_of_lines(stores);
        return milliseconds{500};
    };
}

Duty::Step keep_buyers_erased(Stores& stores, const Webhooks& /*webhooks*/) {
    return [&stores] {
        buyers::keep_erased_out_of_journal(stores);
        return now_and_then;
    };
}

Duty::Step look_around(Stores& stores, const Webhooks& /*webhooks*/) {
    return [&stores, queued = reported(queue_messages), parked = reported(parked_messages),
            due = reported(stray_payments)] {
        try_and_log("installation_not_checked", [&] { record_whereabouts(stores); });
        try_and_log("payments_not_seen", [&] { *due = orders::count_due_payments(stores.mysql); });
        *queued = stores.queues.orders().messages;
        *parked = stores.queues.parked().messages;
        return now_and_then;
    };
}

}  // namespace

/// A duty waits during a hold if it could do something on a guess that cannot be undone. The sweep runs,
/// because `compare` itself leaves out the remedies of that kind.
std::span<const Duty> duties() {
    using enum Duty::InHold;
    // clang-format off
    static constexpr std::array table{
        Duty{"keeper journal",  "recovery_failed",    runs,  keep_mysql_whole},
        Duty{"keeper sales",    "sweep_failed",       runs,  compare_sales},
        Duty{"keeper expiry",   "expiry_failed",      waits, expire_orders},
        Duty{"keeper call-off", "call_off_delayed",   waits, wind_up_sales},
        Duty{"keeper releases", "releases_not_paid",  waits, release_units},
        Duty{"keeper lines",    "hand_over_failed",   runs,  serve_lines},
        Duty{"keeper draws",    "lines_not_seen",     waits, make_draws},
        Duty{"keeper retries",  "retry_failed",       runs,  retry_set_aside_orders},
        Duty{"keeper pruning",  "pruning_failed",     waits, prune},
        Duty{"keeper logins",   "logins_not_checked", runs,  keep_logins_ended},
        Duty{"keeper bans",     "bans_not_kept",      runs,  keep_bans},
        Duty{"keeper erasures", "erasure_delayed",    runs,  keep_buyers_erased},
        Duty{"keeper chores",   "queue_not_seen",     runs,  look_around},
    };
    // clang-format on
    return table;
}

DutyAtWork::DutyAtWork(const Duty& duty, const StoreOptions& options, const Webhooks& webhooks,
                       std::function<bool()> unwanted)
    : duty_{duty}, stores_{options}, step_{duty.begin(stores_, webhooks)} {
    stores_.unwanted = std::move(unwanted);
    if (duty.in_hold == Duty::InHold::waits) stores_.mysql.pause_during_holds();
}

milliseconds DutyAtWork::step() {
    const auto began = stores_.environment.steady_now();
    const auto failing_since = std::exchange(failing_since_, std::nullopt);
    try {
        return step_();
    } catch (const WentBack&) {
        return soon;  // The loss has been logged, and the first duty mends it.
    } catch (const std::exception& error) {
        log::warn(duty_.failure, {{"cause", error.what()}});
        failing_since_ = failing_since.value_or(began);
        return 2 * soon;
    }
}

Clock::duration DutyAtWork::failing_for() const {
    return failing_since_ ? stores_.environment.steady_now() - *failing_since_ : Clock::duration{};
}

}  // namespace seckill::keeper
