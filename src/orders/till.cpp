#include "orders/till.hpp"

#include <utility>

#include "base/threads.hpp"
#include "orders/outages.hpp"

namespace seckill::orders {

void Till::look() {
    try {
        record_open(stores_, std::exchange(after_break_, true));
    } catch (const WentBack&) {
        // This process saw MySQL to its end, and has handed that in, whatever Redis has kept of it.
        if (has_seen_mysql_ && stores_.mysql.open_loss() == LossState::recovering) keep_journal_open();
        throw;
    }
    after_break_ = false;
    has_seen_mysql_ = true;
    keep_journal_open();
}

void Till::close() {
    if (stores_.mysql.head()) try_and_log("journal_not_marked", [&] { mark_journal_closed(stores_.redis); });
}

void Till::keep_journal_open() {
    if (const auto& head = stores_.mysql.head())
        try_and_log("journal_not_marked", [&] { mark_journal_open(stores_.redis, *head); });
}

std::jthread start_till(const StoreOptions& options) {
    // A frozen MySQL must not hold up the stop of the process for long. And a payment does without a frozen
    // Redis, so waiting for one must not look like an outage.
    return start_thread("till", [options](const std::stop_token& stop) {
        Stores stores{impatient(options, std::chrono::seconds{3}, 2 * open_record_period)};
        Till till{stores};
        do {
            try_and_log("payments_unavailable", [&] { till.look(); });
        } while (sleep_unless_stopped(stop, open_record_period));
        till.close();
    });
}

}  // namespace seckill::orders
