#include "orders/till.hpp"

#include <algorithm>

#include "base/threads.hpp"
#include "orders/outages.hpp"

namespace seckill::orders {

std::jthread start_till(const StoreOptions& options) {
    // A frozen MySQL must not hold up the stop of the process for long.
    auto impatient = options;
    impatient.mysql.timeout = std::min(options.mysql.timeout, std::chrono::seconds{3});
    // A payment does without a frozen Redis, so waiting for one must not look like an outage.
    auto& redis = impatient.redis.redis;
    redis.connect_timeout = redis.reply_timeout =
        std::min<std::chrono::milliseconds>(redis.reply_timeout, 2 * open_record_period);
    return start_thread("till", [impatient](const std::stop_token& stop) {
        Stores stores{impatient};
        bool after_break = true;
        do {
            after_break = !try_and_log("payments_unavailable", [&] { record_open(stores, after_break); });
        } while (sleep_unless_stopped(stop, open_record_period));
    });
}

}  // namespace seckill::orders
