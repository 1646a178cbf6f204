#include "keeper/keeper.hpp"

#include <vector>

#include <seckill/lock/mutex.hpp>

#include "base/log.hpp"
#include "base/threads.hpp"
#include "journal/installation.hpp"

namespace seckill::keeper {
namespace {

metrics::Counter locks_lost{{"locks_lost_total", "Times that the keeper lost its lock."}};

/// Each duty has a thread, so that a long rebuild or an absent broker delays no expiry. A step that has begun
/// is finished even if the keeper's lock is lost, because wiping Redis also deletes that lock.
void keep_until(const StoreOptions& options, const Webhooks& webhooks, const std::stop_token& stop,
                const std::stop_token& lost) {
    std::stop_source over;
    const auto end = [&] { over.request_stop(); };
    const std::stop_callback on_stop{stop, end};
    const std::stop_callback on_loss{lost, end};

    std::vector<std::jthread> threads;
    for (const auto& duty : duties()) {
        threads.push_back(start_thread(duty.name, [&](const std::stop_token&) {
            DutyAtWork work{duty, options, webhooks, [&stop] { return stop.stop_requested(); }};
            while (sleep_unless_stopped(over.get_token(), work.step())) {
                // Another keeper may be able to reach the MySQL that this one cannot.
                if (&duty == duties().data() && work.failing_for() > std::chrono::seconds{5}) end();
            }
        }));
    }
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
                            {.watchdog_lease = lease,
                             .replication = {.replicas = 0},
                             .outage_limit = std::chrono::seconds{1}}};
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
