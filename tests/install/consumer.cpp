// Takes a lock in the Redis at the given URL, and says whether a rival gets it too.

#include <chrono>
#include <iostream>

#include <seckill/limiter/token_bucket.hpp>
#include <seckill/lock/mutex.hpp>
#include <seckill/redis/options.hpp>

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    seckill::lock::Client client{seckill::redis::parse_url(argv[1])};
    const seckill::lock::Mutex mutex{client, "consumer"};
    const auto hold = mutex.acquire({.wait = std::chrono::seconds{30}});
    const auto rival = mutex.acquire({.wait = std::chrono::seconds{0}});

    const auto now = seckill::limiter::Clock::now();
    seckill::limiter::TokenBucket bucket{1, now};
    const bool permitted = bucket.reserve(now, {}).has_value();

    std::cout << std::boolalpha << "held " << static_cast<bool>(hold) << ", fenced " << (hold.fence() > 0)
              << ", rival " << static_cast<bool>(rival) << ", permit " << permitted << '\n';
}
