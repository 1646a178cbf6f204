#include "orders/till.hpp"

#include "base/threads.hpp"
#include "orders/outages.hpp"

namespace seckill::orders {

std::jthread start_till(const StoreOptions& options) {
    // A frozen MySQL must not hold up the stop of the process for long. And a payment does without a frozen
    // Redis, so waiting for one must not look like an outage.
    return start_thread("till", [options](const std::stop_token& stop) {
        Stores stores{impatient(options, std::chrono::seconds{3}, 2 * open_record_period)};
        bool after_break = true;
        do {
            after_break = !try_and_log("payments_unavailable", [&] { record_open(stores, after_break); });
        } while (sleep_unless_stopped(stop, open_record_period));
    });
}

}  // namespace seckill::orders
