#include <deque>
#include <mutex>

#include "fixture.hpp"

// A comment with a number names the fault in github.com/redisson/redisson that the test rules out.
namespace seckill::lock {

class FairMutexes : public TwoClients {
protected:
    static constexpr const char* queue = "redisson_lock_queue:{job}";
    static constexpr const char* counter = "redisson_lock_token:{job}";
    static constexpr const char* scores = "redisson_lock_timeout:{job}";
    /// A waiter with these options asks again only when it is woken.
    static constexpr FairMutexOptions sound_sleeper{.waiter_lease = 10min};
    static constexpr FairMutexOptions light_sleeper{.waiter_lease = 1s};

    int queue_length() { return std::stoi(server.command({"LLEN", queue})); }
    std::string waiter_at(int place) { return server.command({"LINDEX", queue, std::to_string(place)}); }
    long score_of(const std::string& waiter) { return std::stol(server.command({"ZSCORE", scores, waiter})); }
    long redis_time() { return std::stol(server.command({"TIME"})) * 1000; }

    /// Starts a waiter, and returns once it is in the queue.
    Contender& enqueue(Client& client, const FairMutexOptions& options = sound_sleeper,
                       std::chrono::milliseconds wait = forever) {
        const int before = queue_length();
        Contender& waiter = waiters.emplace_back(FairMutex{client, "job", options}, wait);
        EXPECT_TRUE(eventually([&] { return queue_length() > before; }));
        return waiter;
    }

    /// Leaves in the queue waiters that can no longer reach Redis.
    void enqueue_dead(int count) {
        for (int i = 0; i < count; ++i) enqueue(doomed, light_sleeper);
        proxy.refuse();
    }

    /// What Redisson writes for a waiter.
    void enqueue_java(const std::string& waiter, std::chrono::milliseconds wait) {
        const long start = queue_length() == 0 ? redis_time() : score_of(waiter_at(-1));
        server.command({"ZADD", scores, std::to_string(start + wait.count()), waiter});
        server.command({"RPUSH", queue, waiter});
    }

    /// What Redisson does when its first waiter is granted the lock, or gives up.
    void dequeue_java(std::chrono::milliseconds wait) {
        const std::string pop_and_lower = R"(
            redis.call('ZREM', KEYS[2], redis.call('LPOP', KEYS[1]))
            for _, waiter in ipairs(redis.call('ZRANGE', KEYS[2], 0, -1)) do
                redis.call('ZINCRBY', KEYS[2], -ARGV[1], waiter)
            end)";
        server.command({"EVAL", pop_and_lower, "2", queue, scores, std::to_string(wait.count())});
    }

    support::Proxy proxy{server.port()};
    Client doomed{at(proxy.url()), long_lease};
    std::deque<Contender> waiters;
};

TEST_F(FairMutexes, WorkWithTheStandardGuardsAndLeaveOnlyTheCounter) {
    const FairMutex mutex{ours, "job"};
    {
        const std::unique_lock outer{mutex};
        const std::unique_lock inner{mutex, 0ms};
        EXPECT_TRUE(inner);
        EXPECT_FALSE(FairMutex(theirs, "job").try_lock());
        EXPECT_FALSE(FairMutex(theirs, "job").try_lock_for(20ms));
        EXPECT_FALSE(Mutex(theirs, "job").try_lock());
    }
    EXPECT_EQ(mutex.unlock(), Status::not_held);
    EXPECT_EQ(server.command({"KEYS", "*"}), counter);
}

TEST_F(FairMutexes, AreGrantedInOrderOfArrivalWithOneWakeUpEach) {
    Hold hold = FairMutex{ours, "job"}.acquire();
    for (int i = 0; i < 6; ++i) enqueue(i % 2 == 0 ? ours : theirs);
    for (int i = 0; i < 6; ++i) ASSERT_TRUE(asleep_on(server, job_channel + ':' + waiter_at(i)));
    EXPECT_EQ(FairMutex(ours, "other", {.fenced = false}).acquire().release(),
              Status::ok);  // Loads the script that releases.

    const int scripts_before = server.calls("evalsha");
    for (Contender& next : waiters) {
        EXPECT_FALSE(next.finished());
        EXPECT_EQ(hold.release(), Status::ok);
        hold = next.result();
        ASSERT_TRUE(hold) << hold.reason();
    }
    EXPECT_EQ(server.calls("evalsha") - scripts_before, 2 * 6);  // A release and a grant for each.
    hold.release();
    EXPECT_EQ(server.command({"KEYS", "*"}), counter);
}

TEST_F(FairMutexes, ASingleTryDoesNotPassAWaiter) {
    enqueue_java("java:1", 5min);
    EXPECT_FALSE(FairMutex(ours, "job").try_lock());
    EXPECT_EQ(server.command({"LRANGE", queue, "0", "-1"}), "java:1");
}

TEST_F(FairMutexes, DrawFencesFromTheMutexesCounterUnlessToldNotTo) {
    EXPECT_EQ(FairMutex(ours, "job", {.fenced = false}).acquire().fence(), 0);
    EXPECT_EQ(server.command({"KEYS", "*"}), "");
    const std::int64_t fence = FairMutex{ours, "job"}.acquire().fence();
    EXPECT_EQ(server.command({"GET", counter}), std::to_string(fence));
    EXPECT_GT(Mutex(ours, "job").acquire().fence(), fence);
}

TEST_F(FairMutexes, AreRenewedAndTellOfTheirLoss) {
    Client client{at(server.url()), short_lease};
    Hold hold = FairMutex{client, "job"}.acquire();
    EXPECT_TRUE(renewed("job", 1));
    server.command({"DEL", "job"});
    EXPECT_TRUE(eventually([&] { return hold.lost().stop_requested(); }));
    EXPECT_EQ(hold.release(), Status::lost);
}

TEST_F(FairMutexes, RefuseBadOptionsAndTheKeysOfOtherKinds) {
    EXPECT_EQ(thrown_by([&] { return FairMutex(ours, "job", {.waiter_lease = 0ms}); }),
              Status::invalid_lease);
    const Hold book = SharedMutex{ours, "book"}.acquire();
    const Hold seat = LeasedSemaphore{ours, "seats", 2}.acquire();
    EXPECT_EQ(FairMutex(ours, "book").acquire().status(), Status::wrong_type);
    EXPECT_EQ(FairMutex(ours, "seats").acquire().status(), Status::wrong_type);
    EXPECT_EQ(server.command({"KEYS", "redisson*"}), "");
}

// 6150, 4661
TEST_F(FairMutexes, DeadWaitersCostOnlyTheirWaiterLease) {
    Hold hold = FairMutex{ours, "job"}.acquire();
    enqueue_dead(3);
    Contender& living = enqueue(theirs, light_sleeper);
    hold.release();
    EXPECT_EQ(living.result().release(), Status::ok);
    EXPECT_EQ(server.command({"KEYS", "*"}), counter);
}

// 4595
TEST_F(FairMutexes, AWaiterWithoutADeadlineIsDroppedLikeAnyOtherWhenItDies) {
    Hold hold = FairMutex{ours, "job"}.acquire();
    enqueue_dead(1);
    EXPECT_LT(score_of(waiter_at(0)), redis_time() + 3000);  // So Java drops it too.
    Contender& living = enqueue(theirs, light_sleeper);
    hold.release();
    EXPECT_EQ(living.result().status(), Status::ok);
}

// 4595
TEST_F(FairMutexes, ADeadJavaWaiterLosesItsTurnEvenToCallersThatKeepGivingUp) {
    enqueue_java("java:1", std::chrono::years{100'000'000});
    const FairMutex mutex{ours, "job", {.waiter_lease = 300ms}};
    EXPECT_TRUE(eventually([&] { return static_cast<bool>(mutex.acquire({.wait = 20ms})); }));
    EXPECT_EQ(server.command({"KEYS", "*"}), counter);
}

// 3004, 5503
TEST_F(FairMutexes, ALivingWaiterKeepsItsPlaceThroughALongHold) {
    Hold hold = FairMutex{ours, "job"}.acquire();
    Contender& first = enqueue(ours, light_sleeper);
    Contender& second = enqueue(theirs);
    const std::string name = waiter_at(0);
    const long first_score = score_of(name);
    ASSERT_TRUE(eventually([&] { return score_of(name) > first_score + 1000; }));
    hold.release();
    hold = first.result();
    EXPECT_TRUE(hold);
    EXPECT_FALSE(second.finished());
}

TEST_F(FairMutexes, AWaiterSurvivesWhatJavaWaitersTakeOffItsScore) {
    const Hold hold = FairMutex{ours, "job"}.acquire();
    enqueue_java("java:1", 5min);
    enqueue_java("java:2", 1h);
    enqueue(ours, {});
    enqueue(theirs, {});
    dequeue_java(5min);
    dequeue_java(1h);
    EXPECT_GT(score_of(waiter_at(0)), redis_time());
    EXPECT_GT(score_of(waiter_at(1)), redis_time());
}

TEST_F(FairMutexes, AWaiterThatJavaDroppedReturnsToTheFront) {
    Hold hold = FairMutex{ours, "job"}.acquire();
    enqueue(ours, {.waiter_lease = 2s});
    enqueue(theirs);
    const std::string dropped = waiter_at(0);
    dequeue_java(0ms);
    EXPECT_TRUE(eventually([&] { return waiter_at(0) == dropped; }));
    EXPECT_EQ(queue_length(), 2);
}

// 1104, 2099
TEST_F(FairMutexes, ScoresDoNotGrowWithTraffic) {
    Hold hold = FairMutex{ours, "job"}.acquire();
    enqueue_java("java:0", 5min);
    for (int round = 1; round <= 10; ++round) {  // The queue is never empty.
        Contender& waiter = enqueue(ours, {});
        enqueue_java("java:" + std::to_string(round), 5min);
        dequeue_java(5min);
        hold.release();
        hold = waiter.result();
        ASSERT_TRUE(hold);
    }
    const long ahead = score_of("java:10") - redis_time();
    EXPECT_GT(ahead, 240'000);
    EXPECT_LT(ahead, 310'000);
    EXPECT_EQ(time_left(queue), -1);  // Java alone would not renew an expiry.
}

// 3730, 4705
TEST_F(FairMutexes, TheFirstWaiterTakesOverWhenTheLeaseEnds) {
    const Hold expiring = FairMutex{theirs, "job", {.lease = 500ms}}.acquire();
    EXPECT_EQ(Contender(FairMutex(ours, "job", sound_sleeper)).result().status(), Status::ok);
    EXPECT_EQ(expiring.status(), Status::lost);
}

// 5019
TEST_F(FairMutexes, EveryWayOutOfAWaitLeavesTheQueue) {
    const Hold hold = FairMutex{ours, "job"}.acquire();
    EXPECT_EQ(FairMutex(theirs, "job", sound_sleeper).acquire({.wait = 50ms}).status(), Status::timed_out);
    EXPECT_EQ(queue_length(), 0);

    Contender& cancelled = enqueue(theirs);
    cancelled.cancel();
    EXPECT_EQ(cancelled.result().status(), Status::cancelled);
    EXPECT_EQ(queue_length(), 0);

    std::optional<Client> closing{std::in_place, at(server.url())};
    Contender& closed = enqueue(*closing);
    closing.reset();
    EXPECT_EQ(closed.result().status(), Status::closed);
    EXPECT_EQ(queue_length(), 0);

    Client impatient{at(proxy.url()), {.outage_limit = 10ms}};
    ASSERT_TRUE(FairMutex(impatient, "other").acquire());
    proxy.drop_replies();
    Contender& unanswered = enqueue(impatient);
    proxy.refuse();
    EXPECT_EQ(unanswered.result().status(), Status::unavailable);
    proxy.restore();
    EXPECT_TRUE(eventually([&] { return queue_length() == 0; }));
}

TEST_F(FairMutexes, AFirstWaiterThatLeavesAFreeLockWakesTheNext) {
    server.command({"HSET", "job", "java:1", "1"});
    Contender& first = enqueue(ours);
    Contender& second = enqueue(theirs);
    for (int i = 0; i < 2; ++i) ASSERT_TRUE(asleep_on(server, job_channel + ':' + waiter_at(i)));
    server.command({"DEL", "job"});
    first.cancel();
    EXPECT_EQ(second.result().status(), Status::ok);
}

TEST_F(FairMutexes, AWaiterWhoseRequestIsSentAgainKeepsOnePlace) {
    Hold hold = FairMutex{ours, "job"}.acquire();
    ASSERT_TRUE(FairMutex(doomed, "other").acquire());
    proxy.drop_replies();
    Contender& first = enqueue(doomed);
    enqueue(theirs);
    proxy.restore();
    ASSERT_TRUE(asleep_on(server, job_channel + ':' + waiter_at(0)));
    EXPECT_EQ(queue_length(), 2);
    hold.release();
    EXPECT_EQ(first.result().status(), Status::ok);
}

// 4064
TEST_F(FairMutexes, AFailedSubscriptionIsForgottenAndNoChannelOutlivesItsWaiters) {
    Hold hold = FairMutex{ours, "job"}.acquire();
    server.command({"ACL", "SETUSER", "default", "-subscribe"});
    Contender& deaf = enqueue(theirs, light_sleeper);
    ASSERT_TRUE(
        eventually([&] { return server.command({"ACL", "LOG"}).find("subscribe") != std::string::npos; }));
    hold.release();
    hold = deaf.result();
    ASSERT_TRUE(hold);  // It looked again without being told.

    server.command({"ACL", "SETUSER", "default", "+subscribe"});
    Contender& hearing = enqueue(theirs);
    ASSERT_TRUE(asleep_on(server, job_channel + ':' + waiter_at(0)));
    hold.release();
    EXPECT_EQ(hearing.result().status(), Status::ok);
    EXPECT_TRUE(eventually([&] { return server.command({"PUBSUB", "CHANNELS"}).empty(); }));
}

TEST_F(FairMutexes, TheKeysOfAQueueWhoseWaitersAllDiedExpire) {
    const Hold hold = FairMutex{ours, "job"}.acquire();
    enqueue_dead(2);
    EXPECT_EQ(server.command({"DBSIZE"}), "5");
    for (const char* key : {queue, scores, "seckill_lock_waiters:{job}"}) {
        EXPECT_GT(time_left(key), 0) << key;
        EXPECT_LT(time_left(key), 320'000) << key;
    }
}

}  // namespace seckill::lock
