// The blocking lock API.   Usage: lock_blocking REDIS_URL

#include <iostream>
#include <mutex>

#include <seckill/lock/mutex.hpp>
#include <seckill/lock/semaphore.hpp>

namespace {

namespace lock = seckill::lock;
using namespace std::chrono_literals;

void with_a_guard(lock::Client& client) {
    lock::Mutex mutex{client, "lock:order:7"};
    if (const std::unique_lock guard{mutex, 2s}) {
        std::cout << "order 7 is ours, with fence " << mutex.fence() << '\n';
    }
}

void without_exceptions(lock::Client& client) {
    const lock::Hold hold = lock::Mutex{client, "report"}.acquire({.wait = 2s});
    if (!hold) {
        std::cerr << hold.reason() << '\n';
        return;
    }
    for (int page = 1; page <= 3 && !hold.lost().stop_requested(); ++page) {
        std::cout << "page " << page << '\n';
    }
}

void with_several_locks(lock::Client& client) {
    const lock::Semaphore printers{client, "printers"};
    printers.try_set_permits(2);
    lock::MultiLock desk{{printers.permits(1), lock::Mutex{client, "stapler"}}};
    const std::scoped_lock working{desk};
    std::cout << printers.available() << " printer left\n";
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 2) return 2;
    lock::Client client{seckill::redis::parse_url(arguments[1])};
    with_a_guard(client);
    without_exceptions(client);
    with_several_locks(client);
}
