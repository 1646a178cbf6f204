#include "keeper/keeper.hpp"

#include <optional>

#include <seckill/lock/mutex.hpp>

#include "keeper/sale_watch.hpp"
#include "metrics/log.hpp"
#include "metrics/metrics.hpp"
#include "operations/release.hpp"
#include "operations/threads.hpp"
#include "operations/upkeep.hpp"

namespace seckill::keeper {
namespace {

using Clock = std::chrono::steady_clock;
using operations::attempt;
using operations::rest;

void keep_orders(const operations::StoreOptions& options, const std::stop_token& stop) {
    operations::Stores stores{options};
    do {
        bool more = true;
        while (more && !stop.stop_requested()) {
            more = false;
            attempt("releases_not_paid", [&] { operations::pay_owed_releases(stores); });
            attempt("expiry_failed", [&] { more = operations::expire_due_orders(stores); });
        }
    } while (rest(stop, std::chrono::milliseconds{250}));
}

/// A sweep outlasts the turn: a wiped Redis loses the lock just when a rebuild is needed.
void keep_sales(const operations::StoreOptions& options, const std::stop_token& turn_over,
                const std::stop_token& stop) {
    operations::Stores stores{options};
    SaleWatch watch{stores};
    std::optional<Clock::time_point> failing_since;
    do {
        const auto began = Clock::now();
        const bool swept = attempt("sweep_failed", [&] { watch.sweep(stop); });
        failing_since = swept ? std::nullopt : std::optional{failing_since.value_or(began)};
        // Another keeper may be able to reach what this one cannot.
        if (failing_since && Clock::now() - *failing_since > std::chrono::seconds{5}) break;
    } while (rest(turn_over, watch.pause()));
    metrics::all().outbox_entries = metrics::all().unstored_orders = 0;
    metrics::all().oldest_unstored_seconds = metrics::all().owed_releases = 0;
}

void keep_house(const operations::StoreOptions& options, const std::stop_token& stop) {
    operations::Stores stores{options};
    do {
        attempt("queue_not_seen", [&] {
            metrics::all().queue_messages = stores.queues.orders().messages;
            metrics::all().parked_messages = stores.queues.parked().messages;
        });
        attempt("pruning_failed", [&] { operations::prune(stores); });
    } while (rest(stop, std::chrono::seconds{2}));
    metrics::all().queue_messages = metrics::all().parked_messages = 0;
}

/// A thread for each duty, so that a long rebuild or an absent broker delays no expiry.
void keep_until(const operations::StoreOptions& options, const std::stop_token& stop,
                const std::stop_token& lost) {
    std::stop_source over;
    const auto end = [&] { over.request_stop(); };
    const std::stop_callback on_stop{stop, end};
    const std::stop_callback on_loss{lost, end};
    const auto orders = operations::start_thread(
        "keeper orders", [&](const auto&) { keep_orders(options, over.get_token()); });
    const auto house =
        operations::start_thread("keeper house", [&](const auto&) { keep_house(options, over.get_token()); });
    keep_sales(options, over.get_token(), stop);
    end();
}

bool answered(const lock::Hold& hold) {
    return hold || hold.status() == lock::Status::timed_out;
}

/// With Redis full, or the lock's own master down, the sales still need a keeper.
void keep_without_lock(const operations::StoreOptions& options, const lock::Mutex& mutex,
                       const std::stop_token& stop) {
    std::stop_source lock_is_back;
    const auto lookout = operations::start_thread("keeper lookout", [&](const std::stop_token& own) {
        while (rest(own, std::chrono::milliseconds{500}) &&
               !answered(mutex.acquire({.wait = {}, .cancel = own}))) {
        }
        lock_is_back.request_stop();
    });
    keep_until(options, stop, lock_is_back.get_token());
}

}  // namespace

std::jthread start(const operations::StoreOptions& options, std::chrono::milliseconds lease) {
    return operations::start_thread("keeper", [options, lease](const std::stop_token& stop) {
        lock::Client client{options.redis.redis,
                            {.watchdog_lease = lease, .outage_limit = std::chrono::seconds{1}}};
        const lock::Mutex mutex{client, "seckill:keeper", {.fenced = false}};
        while (!stop.stop_requested()) {
            auto hold = mutex.acquire({.wait = lease, .cancel = stop});
            if (hold) {
                log::info("keeper_leading");
                keep_until(options, stop, hold.lost());
                if (hold.lost().stop_requested()) {
                    metrics::all().locks_lost.add();
                    log::warn("keeper_lock_lost");
                }
                hold.release();
                rest(stop, std::chrono::milliseconds{50});  // Lets a waiting keeper go first.
            } else if (!answered(hold) && !stop.stop_requested()) {
                log::warn("keeper_without_lock", {{"cause", hold.reason()}});
                keep_without_lock(options, mutex, stop);
            }
        }
    });
}

}  // namespace seckill::keeper
