#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include <gtest/gtest.h>
#include <seckill/limiter/keyed_limiter.hpp>
#include <seckill/limiter/token_bucket.hpp>

namespace seckill::limiter {
namespace {

using namespace std::chrono_literals;

constexpr Clock::time_point start{1000s};

/// The waits of those among 100 simultaneous callers who are let in.
std::vector<Clock::duration> burst(TokenBucket& bucket, Clock::time_point now) {
    std::vector<Clock::duration> waits;
    for (int caller = 0; caller < 100; ++caller) {
        if (const auto turn = bucket.reserve(now, 1s)) waits.push_back(*turn - now);
    }
    return waits;
}

TEST(TokenBucket, AdmitsWhatGuavaAdmits) {
    for (const auto& [idle, admitted] : {std::pair{0ms, 11}, {500ms, 16}, {1000ms, 21}, {60'000ms, 21}}) {
        TokenBucket bucket{10, start};
        const auto waits = burst(bucket, start + idle);
        EXPECT_EQ(std::ssize(waits), admitted);
        EXPECT_EQ(std::ranges::count(waits, 0ms), admitted - 10);
        EXPECT_EQ(waits.back(), 1s);
    }
}

TEST(TokenBucket, TheNextCallerPaysForALargeRequest) {
    TokenBucket bucket{10, start};
    EXPECT_EQ(bucket.reserve(start, 0s, 50), start);
    EXPECT_EQ(bucket.reserve(start, 4999ms), std::nullopt);
    EXPECT_EQ(bucket.reserve(start, 5s), start + 5s);
}

TEST(TokenBucket, ThreadsShareItExactly) {
    TokenBucket bucket{10, start};
    std::atomic<std::size_t> admitted = 0;
    {
        std::vector<std::jthread> threads(4);
        for (auto& thread : threads)
            thread = std::jthread{[&] { admitted += burst(bucket, start + 1s).size(); }};
    }
    EXPECT_EQ(admitted, 21);
}

TEST(TokenBucket, RefusesNonsense) {
    EXPECT_THROW(TokenBucket(0, start), std::invalid_argument);
    EXPECT_THROW(std::ignore = TokenBucket(1, start).reserve(start, 1s, 0), std::invalid_argument);
}

TEST(KeyedLimiter, EachKeyHasItsOwnRate) {
    KeyedLimiter limiter{2};
    EXPECT_TRUE(limiter.try_acquire(7, start));
    EXPECT_TRUE(limiter.try_acquire(7, start));
    EXPECT_FALSE(limiter.try_acquire(7, start + 499ms));
    EXPECT_TRUE(limiter.try_acquire(8, start + 499ms));
    EXPECT_TRUE(limiter.try_acquire(7, start + 500ms));
}

TEST(KeyedLimiter, ACrowdDoesNotPushOutADebtor) {
    KeyedLimiter limiter{10, /*capacity=*/16};
    while (limiter.try_acquire(1, start)) {
    }
    for (std::uint64_t key = 2; key < 1000; ++key) EXPECT_TRUE(limiter.try_acquire(key, start));
    EXPECT_FALSE(limiter.try_acquire(1, start));
}

}  // namespace
}  // namespace seckill::limiter
