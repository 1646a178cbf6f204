// One use of each kind of lock.   Usage: lock_kinds REDIS_URL [REDIS_URL REDIS_URL]

#include <iostream>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include <seckill/lock/latch.hpp>
#include <seckill/lock/mutex.hpp>
#include <seckill/lock/semaphore.hpp>

namespace {

namespace lock = seckill::lock;
using namespace std::chrono_literals;

void in_order_of_arrival(lock::Client& client) {
    lock::FairMutex mutex{client, "ledger"};
    const std::unique_lock guard{mutex};
}

void beside_other_readers(lock::Client& client) {
    lock::SharedMutex prices{client, "prices"};
    const std::shared_lock reading{prices};
}

void beside_hmdp(lock::Client& client) {
    lock::SimpleLock order{client, "order:7", 10s};
    const std::scoped_lock ordering{order};
}

void three_at_a_time(lock::Client& client) {
    const lock::LeasedSemaphore encoders{client, "encoders", 3};
    const lock::Hold hold = encoders.acquire({.wait = 2s});
    if (hold) std::cout << encoders.available() << " encoders left\n";
}

void after_two_steps(lock::Client& client) {
    const lock::Latch loaded{client, "shards-loaded"};
    loaded.try_set_count(2);
    const std::jthread first{[&] { loaded.count_down(); }};
    const std::jthread second{[&] { loaded.count_down(); }};
    if (loaded.wait({.wait = 10s}) == lock::Status::ok) std::cout << "both shards are loaded\n";
}

void on_a_majority(lock::Client& first, lock::Client& second, lock::Client& third) {
    lock::QuorumLock leader{{first, second, third}, "leader"};
    const std::scoped_lock leading{leader};
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 2 && count != 4) return 2;
    lock::Client client{seckill::redis::parse_url(arguments[1])};
    in_order_of_arrival(client);
    beside_other_readers(client);
    beside_hmdp(client);
    three_at_a_time(client);
    after_two_steps(client);
    if (count == 4) {
        lock::Client second{seckill::redis::parse_url(arguments[2])};
        lock::Client third{seckill::redis::parse_url(arguments[3])};
        on_a_majority(client, second, third);
    }
}
