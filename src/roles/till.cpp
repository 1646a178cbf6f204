#include <algorithm>

#include "base/threads.hpp"
#include "orders/outages.hpp"
#include "roles/roles.hpp"

namespace seckill::roles {

std::jthread start_till(const StoreOptions& options) {
    // A frozen MySQL must not hold up the stop of the process for long.
    auto impatient = options;
    impatient.mysql.timeout = std::min(options.mysql.timeout, std::chrono::seconds{3});
    return start_thread("till", [impatient](const std::stop_token& stop) {
        Stores stores{impatient};
        bool failed = false;
        do {
            failed = !try_and_log("payments_unavailable", [&] { orders::record_open(stores, failed); });
        } while (sleep_unless_stopped(stop, orders::open_record_period));
    });
}

}  // namespace seckill::roles
