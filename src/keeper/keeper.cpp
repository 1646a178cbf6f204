#include "keeper/keeper.hpp"

#include <optional>

#include <seckill/lock/mutex.hpp>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "journal/installation.hpp"
#include "journal/requests.hpp"
#include "keeper/recovery.hpp"
#include "keeper/sweep.hpp"
#include "line/draw.hpp"
#include "line/hand_over.hpp"
#include "orders/events.hpp"
#include "orders/expiry.hpp"
#include "orders/outages.hpp"
#include "orders/release.hpp"
#include "orders/set_aside.hpp"
#include "store/mysql/sale_rows.hpp"
#include "store/redis/active_sales.hpp"
#include "store/redis/live_sale.hpp"
#include "webhooks/cursors.hpp"

namespace seckill::keeper {
namespace {

metrics::Counter locks_lost{{"locks_lost_total", "Times that the keeper lost its lock."}};
metrics::Gauge set_aside_orders{{"set_aside_orders", "Wins whose row MySQL refuses."}};
metrics::Gauge queue_messages = metrics::backlog("queue");
metrics::Gauge parked_messages{{"parked_messages", "Messages that lie parked."}};

void keep_orders(const StoreOptions& options, const std::stop_token& stop) {
    Stores stores{options};
    orders::Expiry expiry{stores};
    do {
        bool more = true;
        while (more && !stop.stop_requested()) {
            more = false;
            try_and_log("releases_not_paid", [&] { orders::apply_owed_releases(stores); });
            try_and_log("expiry_failed", [&] { more = expiry.run(); });
        }
    } while (sleep_unless_stopped(stop, std::chrono::milliseconds{250}));
}

/// A sweep outlasts the turn: a wiped Redis loses the lock just when a rebuild is needed.
void keep_sales(const StoreOptions& options, const std::stop_token& turn_over, const std::stop_token& stop) {
    Stores stores{options};
    stores.unwanted = [&stop] { return stop.stop_requested(); };
    SaleWatch watch{stores};
    std::optional<Clock::time_point> failing_since;
    do {
        const auto began = Clock::now();
        const bool swept = try_and_log("sweep_failed", [&] { watch.sweep(); });
        failing_since = swept ? std::nullopt : std::optional{failing_since.value_or(began)};
        // Another keeper may be able to reach what this one cannot.
        if (failing_since && Clock::now() - *failing_since > std::chrono::seconds{5}) break;
    } while (sleep_unless_stopped(turn_over, watch.pause()));
}

void keep_lines(const StoreOptions& options, const std::stop_token& stop) {
    Stores stores{options};
    line::HandOver hand_over{stores};
    do {
        try_and_log("hand_over_failed", [&] {
            while (hand_over.run() && !stop.stop_requested()) {
            }
        });
    } while (sleep_unless_stopped(stop, std::chrono::milliseconds{200}));
}

void keep_draws(const StoreOptions& options, const std::stop_token& stop) {
    Stores stores{options};
    stores.unwanted = [&stop] { return stop.stop_requested(); };
    line::Drawing drawing{stores};
    do {
        try_and_log("lines_not_seen", [&] {
            // A sale with a seed is active until Redis has its ranks.
            std::vector<SaleId> active;
            for (const auto& [place, token] : active_sales(stores.redis).value_or(ActiveSales{}))
                active.push_back(place.sale);
            const auto sales = sales_to_draw(stores.mysql, current_time() + std::chrono::minutes{1}, active);
            const auto live = try_inspect(stores.redis, sales);
            for (std::size_t at = 0; at < sales.size(); ++at) {
                if (live[at]) try_and_log("draw_delayed", [&] { drawing.advance(sales[at], *live[at]); });
            }
        });
    } while (sleep_unless_stopped(stop, std::chrono::milliseconds{250}));
}

void keep_journal(const StoreOptions& options, const std::stop_token& stop) {
    Stores stores{options};
    auto next_retry = Clock::now();
    OrderId retried_through{};
    do {
        try_and_log("recovery_failed", [&] {
            if (!recover(stores)) return;
            complete_journal(stores);
            if (Clock::now() < next_retry) return;
            next_retry = Clock::now() + std::chrono::seconds{2};
            retried_through = orders::retry_set_aside(stores, retried_through);
            set_aside_orders = orders::count_set_aside(stores.mysql);
        });
    } while (sleep_unless_stopped(stop, std::chrono::milliseconds{250}));
    set_aside_orders = 0;
}

void prune(Stores& stores, std::span<const Webhook> webhooks) {
    const auto age = std::chrono::ceil<std::chrono::seconds>(stores.policy.retain);
    std::vector<std::string> names;
    for (const auto& webhook : webhooks) names.push_back(webhook.name);
    orders::prune_events(stores.mysql, Feed::orders, age,
                         webhooks::delivered_to_all(stores.mysql, names, age));
    orders::prune_events(stores.mysql, Feed::line, age);
    orders::prune_outages(stores.mysql);
    prune_requests(stores.mysql, age);
}

void do_chores(const StoreOptions& options, const Webhooks& webhooks, const std::stop_token& stop) {
    Stores stores{options};
    do {
        try_and_log("installation_not_checked", [&] { record_whereabouts(stores); });
        try_and_log("queue_not_seen", [&] {
            queue_messages = stores.queues.orders().messages;
            parked_messages = stores.queues.parked().messages;
        });
        try_and_log("pruning_failed", [&] { prune(stores, *webhooks.get()); });
    } while (sleep_unless_stopped(stop, std::chrono::seconds{2}));
    queue_messages = parked_messages = 0;
}

/// A thread for each duty, so that a long rebuild or an absent broker delays no expiry.
void keep_until(const StoreOptions& options, const Webhooks& webhooks, const std::stop_token& stop,
                const std::stop_token& lost) {
    std::stop_source over;
    const auto end = [&] { over.request_stop(); };
    const std::stop_callback on_stop{stop, end};
    const std::stop_callback on_loss{lost, end};
    const auto orders =
        start_thread("keeper orders", [&](const auto&) { keep_orders(options, over.get_token()); });
    const auto chores =
        start_thread("keeper chores", [&](const auto&) { do_chores(options, webhooks, over.get_token()); });
    const auto journal =
        start_thread("keeper journal", [&](const auto&) { keep_journal(options, over.get_token()); });
    const auto lines =
        start_thread("keeper lines", [&](const auto&) { keep_lines(options, over.get_token()); });
    const auto draws =
        start_thread("keeper draws", [&](const auto&) { keep_draws(options, over.get_token()); });
    keep_sales(options, over.get_token(), stop);
    end();
}

/// A keeper with another installation's database must not keep this Redis's own keeper from the lock. False
/// after a request to stop.
bool await_own_stores(const StoreOptions& options, const std::stop_token& stop) {
    Stores stores{options};
    while (stores.installation.get()->identity == 0 &&
           !try_and_log("keeper_waiting", [&] { check_installation(stores); })) {
        if (!sleep_unless_stopped(stop, std::chrono::milliseconds{500})) break;
    }
    return !stop.stop_requested();
}

bool answered(const lock::Hold& hold) {
    return hold || hold.status() == lock::Status::timed_out;
}

/// With Redis full, or the lock's own master down, the sales still need a keeper.
void keep_without_lock(const StoreOptions& options, const Webhooks& webhooks, const lock::Mutex& mutex,
                       const std::stop_token& stop) {
    std::stop_source lock_is_back;
    const auto lock_watch = start_thread("keeper lock", [&](const std::stop_token& own) {
        while (sleep_unless_stopped(own, std::chrono::milliseconds{500}) &&
               !answered(mutex.acquire({.wait = {}, .cancel = own}))) {
        }
        lock_is_back.request_stop();
    });
    keep_until(options, webhooks, stop, lock_is_back.get_token());
}

}  // namespace

std::jthread start_keeper(const StoreOptions& options, std::chrono::milliseconds lease,
                          const Webhooks& webhooks) {
    return start_thread("keeper", [options, lease, webhooks](const std::stop_token& stop) {
        lock::Client client{options.redis.redis,
                            {.watchdog_lease = lease, .outage_limit = std::chrono::seconds{1}}};
        const lock::Mutex mutex{client, "seckill:keeper", {.fenced = false}};
        while (await_own_stores(options, stop)) {
            auto hold = mutex.acquire({.wait = lease, .cancel = stop});
            if (hold) {
                log::info("keeper_leading");
                keep_until(options, webhooks, stop, hold.lost());
                if (hold.lost().stop_requested()) {
                    locks_lost.add();
                    log::warn("keeper_lock_lost");
                }
                hold.release();
                sleep_unless_stopped(stop, std::chrono::milliseconds{50});  // Lets a waiting keeper go first.
            } else if (!answered(hold) && !stop.stop_requested()) {
                log::warn("keeper_without_lock", {{"cause", hold.reason()}});
                keep_without_lock(options, webhooks, mutex, stop);
            }
        }
    });
}

}  // namespace seckill::keeper
