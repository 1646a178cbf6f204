#include <algorithm>
#include <atomic>
#include <mutex>
#include <vector>

#include "fixture.hpp"

namespace seckill::lock {

using Mutexes = TwoClients;

TEST_F(Mutexes, AreRedissonsHashWithItsDefaultLease) {
    Client client{at(server.url())};
    Hold hold = Mutex{client, "job"}.acquire();
    EXPECT_EQ(server.command({"HVALS", "job"}), "1");
    EXPECT_GT(time_left("job"), 15'000);
    EXPECT_LE(time_left("job"), 30'000);
    EXPECT_EQ(hold.release(), Status::ok);
    EXPECT_FALSE(exists("job"));
}

TEST_F(Mutexes, BelongToAThreadWhichMayEnterAgain) {
    const Mutex mutex{ours, "job"};
    {
        const std::unique_lock outer{mutex};
        const std::int64_t fence = mutex.fence();
        {
            const Mutex same{ours, "job"};
            const std::unique_lock inner{same, 0ms};
            EXPECT_TRUE(inner);
            EXPECT_EQ(same.fence(), fence);
        }
        EXPECT_TRUE(mutex.held());
        EXPECT_FALSE(Mutex(theirs, "job").try_lock());
        std::thread{[&] {
            EXPECT_FALSE(mutex.try_lock());
            EXPECT_EQ(mutex.unlock(), Status::not_held);
        }}.join();
        EXPECT_TRUE(exists("job"));
    }
    EXPECT_FALSE(exists("job"));
    EXPECT_FALSE(mutex.held());
    EXPECT_TRUE(mutex.lost().stop_requested());
}

TEST_F(Mutexes, AnExplicitOwnerEntersAgainFromAnyThread) {
    const Mutex mutex{ours, "job"};
    const Terms mine{.wait = 0ms, .owner = Owner{}};
    Hold first = mutex.acquire(mine);
    Hold second = std::async([&] { return mutex.acquire(mine); }).get();
    EXPECT_EQ(second.status(), Status::ok);
    EXPECT_EQ(mutex.acquire(one_try).status(), Status::timed_out);
    EXPECT_EQ(first.release(), Status::ok);
    EXPECT_TRUE(exists("job"));
    second = {};
    EXPECT_FALSE(exists("job"));
}

TEST_F(Mutexes, AThreadThatEndsReleasesWhatItHolds) {
    std::thread{[&] { Mutex{ours, "job"}.lock(); }}.join();
    EXPECT_FALSE(exists("job"));
}

TEST_F(Mutexes, FitScopedLock) {
    const Mutex first{ours, "first"};
    const Mutex second{ours, "second"};
    {
        const std::scoped_lock both{first, second};
        EXPECT_EQ(server.command({"EXISTS", "first", "second"}), "2");
    }
    EXPECT_EQ(server.command({"EXISTS", "first", "second"}), "0");
}

TEST_F(Mutexes, EveryGrantHasAGreaterFenceEvenIfTheClockIsBehindTheCounter) {
    server.command({"SET", "redisson_lock_token:{job}", "9000000000000041"});
    EXPECT_EQ(Mutex(ours, "job").acquire().fence(), 9'000'000'000'000'042);
    EXPECT_EQ(Mutex(theirs, "job").acquire().fence(), 9'000'000'000'000'043);
    const std::int64_t fence = Mutex{ours, "a{b}"}.acquire().fence();
    EXPECT_EQ(server.command({"GET", "redisson_lock_token:a{b}"}), std::to_string(fence));
}

TEST_F(Mutexes, ACounterThatIsNoNumberIsRefusedAndKept) {
    server.command({"SET", "redisson_lock_token:{job}", "precious"});
    EXPECT_EQ(Mutex(ours, "job").acquire().status(), Status::wrong_type);
    EXPECT_EQ(server.command({"GET", "redisson_lock_token:{job}"}), "precious");
}

TEST_F(Mutexes, WithoutAFenceLeaveNothingBehind) {
    EXPECT_EQ(Mutex(ours, "job", {.fenced = false}).acquire().status(), Status::ok);
    EXPECT_EQ(server.command({"DBSIZE"}), "0");
}

TEST_F(Mutexes, CancellingTimingOutAndUnlockingNothingAreDistinct) {
    const Hold taken = Mutex{theirs, "job"}.acquire();
    const Mutex mutex{ours, "job"};
    Contender waiter{mutex};
    ASSERT_TRUE(asleep_on(server, job_channel));
    waiter.cancel();
    EXPECT_EQ(waiter.result().status(), Status::cancelled);

    const auto start = std::chrono::steady_clock::now();
    EXPECT_EQ(mutex.acquire({.wait = 50ms}).status(), Status::timed_out);
    EXPECT_GE(std::chrono::steady_clock::now() - start, 50ms);
    EXPECT_FALSE(mutex.try_lock_until(std::chrono::system_clock::now() + 10ms));

    EXPECT_EQ(mutex.unlock(), Status::not_held);
    EXPECT_TRUE(exists("job"));
}

TEST_F(Mutexes, AWaiterAsksNothingUntilTheRelease) {
    Hold taken = Mutex{theirs, "job"}.acquire();
    Contender waiter{Mutex{ours, "job"}};
    ASSERT_TRUE(asleep_on(server, job_channel));
    EXPECT_FALSE(eventually([&] { return server.calls("evalsha") > 4; }, 500ms));
    taken.release();
    EXPECT_EQ(waiter.result().status(), Status::ok);
    EXPECT_TRUE(eventually([&] { return server.command({"PUBSUB", "CHANNELS"}).empty(); }));
}

TEST_F(Mutexes, AWaiterTakesOverFromAHolderThatDied) {
    server.command({"EVAL", "redis.call('HSET', 'job', 'dead', 1) redis.call('PEXPIRE', 'job', 300)", "0"});
    EXPECT_EQ(Contender(Mutex(ours, "job")).result().status(), Status::ok);
}

TEST_F(Mutexes, AWaiterThatLeavesPassesOnItsTurn) {
    Hold taken = Mutex{theirs, "job"}.acquire();
    Contender first{Mutex{ours, "job"}};
    ASSERT_TRUE(asleep_on(server, job_channel));
    const int asked = server.calls("evalsha");
    Contender second{Mutex{ours, "job"}};
    ASSERT_TRUE(eventually([&] { return server.calls("evalsha") >= asked + 2; }));
    server.command({"DEL", "job"});  // As if the first had taken the one message and then given up.
    first.cancel();
    EXPECT_EQ(second.result().status(), Status::ok);
}

TEST_F(Mutexes, ThreadsOfTwoClientsLoseNoIncrement) {
    Client crowded{at(server.url()), {.watchdog_lease = 10min, .direct_connections = 1}};
    std::atomic<int> counter = 0;
    {
        std::vector<std::jthread> threads;
        for (Client* client : {&ours, &ours, &crowded, &crowded, &crowded}) {
            threads.emplace_back([&counter, mutex = Mutex{*client, "job"}] {
                for (int i = 0; i < 60; ++i) {
                    const std::lock_guard guard{mutex};
                    const int value = counter;
                    std::this_thread::yield();
                    counter = value + 1;
                }
            });
        }
    }
    EXPECT_EQ(counter, 300);
}

TEST_F(Mutexes, TheWatchdogKeepsALockPastItsLease) {
    Client client{at(server.url()), short_lease};
    Hold hold = Mutex{client, "job"}.acquire();
    const std::stop_token lost = hold.lost();
    EXPECT_TRUE(renewed("job", 4));
    EXPECT_EQ(hold.release(), Status::ok);
    EXPECT_FALSE(lost.stop_requested());
}

TEST_F(Mutexes, TheWatchdogRenewsInBatchesAndOneBadKeySpoilsNone) {
    Client client{at(server.url()), {.watchdog_lease = 6s}};
    std::vector<Hold> holds;
    holds.reserve(300);
    for (int i = 0; i < 300; ++i) holds.push_back(Mutex{client, "job" + std::to_string(i)}.acquire());
    server.command({"SET", "job7", "usurped"});
    server.command({"CONFIG", "RESETSTAT"});
    ASSERT_TRUE(renewed("job299", 1));
    EXPECT_LT(server.calls("evalsha"), 60);
    EXPECT_TRUE(eventually([&] { return holds[7].lost().stop_requested(); }));
    EXPECT_EQ(std::ranges::count(holds, Status::ok, &Hold::status), 299);
}

TEST_F(Mutexes, AFixedLeaseIsNotRenewedAndItsEndIsAnnounced) {
    Client client{at(server.url()), {.watchdog_lease = 100ms}};
    Hold hold = Mutex{client, "job", {.lease = 1s}}.acquire();
    ASSERT_TRUE(hold);
    const Hold next = Contender{Mutex{theirs, "job"}}.result();
    EXPECT_EQ(next.status(), Status::ok);
    EXPECT_EQ(hold.status(), Status::lost);
    EXPECT_TRUE(eventually([&] { return hold.lost().stop_requested(); }));
    EXPECT_EQ(hold.release(), Status::lost);
    EXPECT_TRUE(exists("job"));
}

TEST_F(Mutexes, AHolderWhoseKeyIsDeletedIsToldAndMayReleaseFromTheCallback) {
    Client client{at(server.url()), {.watchdog_lease = 1500ms, .direct_connections = 0}};
    Hold hold = Mutex{client, "job"}.acquire();
    std::promise<Status> released;
    const std::stop_callback on_loss{hold.lost(), [&] { released.set_value(hold.release()); }};
    server.command({"DEL", "job"});
    EXPECT_EQ(released.get_future().get(), Status::lost);
}

TEST_F(Mutexes, AReleaseReportsALossThatTheWatchdogHasNotSeen) {
    Hold hold = Mutex{ours, "job"}.acquire();
    server.command({"DEL", "job"});
    const Hold next = Mutex{theirs, "job"}.acquire();
    EXPECT_EQ(hold.release(), Status::lost);
    EXPECT_TRUE(exists("job"));
}

TEST_F(Mutexes, DestroyingTheClientEndsHoldsAndWaits) {
    const Hold taken = Mutex{theirs, "job"}.acquire();
    std::optional<Client> client{std::in_place, at(server.url()), long_lease};
    const Mutex mutex{*client, "job"};
    Hold hold = Mutex{*client, "other"}.acquire();
    Contender waiter{mutex};
    ASSERT_TRUE(asleep_on(server, job_channel));
    client.reset();
    EXPECT_EQ(waiter.result().status(), Status::closed);
    EXPECT_TRUE(hold.lost().stop_requested());
    EXPECT_EQ(hold.release(), Status::lost);
    EXPECT_EQ(thrown_by([&] { mutex.lock(); }), Status::closed);
}

TEST_F(Mutexes, BadArgumentsHaveDistinctErrors) {
    EXPECT_EQ(thrown_by([&] { return Mutex(ours, ""); }), Status::invalid_name);
    EXPECT_EQ(thrown_by([&] { return SimpleLock(ours, "", 1s); }), Status::invalid_name);
    EXPECT_EQ(thrown_by([&] { return Semaphore(ours, ""); }), Status::invalid_name);
    EXPECT_EQ(thrown_by([&] { return SharedMutex(ours, std::string(1025, 'n')); }), Status::invalid_name);
    for (const auto lease : {0ms, -1ms, forever}) {
        EXPECT_EQ(thrown_by([&] { return Mutex(ours, "job", {.lease = lease}); }), Status::invalid_lease);
        EXPECT_EQ(thrown_by([&] { return SimpleLock(ours, "job", lease); }), Status::invalid_lease);
        EXPECT_EQ(thrown_by([&] { return Client({}, {.watchdog_lease = lease}); }), Status::invalid_lease);
    }
    EXPECT_EQ(thrown_by([&] { return Client({}, {.replication = {.replicas = -1}}); }),
              Status::invalid_argument);
    EXPECT_EQ(thrown_by([&] { return MultiLock({}); }), Status::invalid_argument);
    EXPECT_EQ(thrown_by([&] { return QuorumLock({ours, ours, theirs}, "job"); }), Status::invalid_argument);
    EXPECT_EQ(thrown_by([&] { Semaphore(ours, "job").acquire(0); }), Status::invalid_argument);
}

TEST_F(Mutexes, AnyBytesMakeAName) {
    for (const std::string& name : {std::string{"订单 7\r\n"}, std::string{"a\0b", 3}, std::string{"a}{b"}}) {
        const Hold hold = Mutex{ours, name}.acquire();
        EXPECT_TRUE(exists(name));
    }
}

TEST_F(Mutexes, AKeyOfAnotherTypeIsReportedAndLeftAlone) {
    server.command({"RPUSH", "list", "precious"});
    server.command({"SET", "text", "precious"});
    const Hold mutex = Mutex{theirs, "mutex"}.acquire();
    const Hold shared = SharedMutex{theirs, "shared"}.acquire();
    for (const Lock& lock :
         std::vector<Lock>{Mutex{ours, "text"}, Mutex{ours, "shared"}, SimpleLock{ours, "mutex", 1s, ""},
                           SharedMutex{ours, "list"}.writer(), SharedMutex{ours, "mutex"}.reader(),
                           Semaphore{ours, "list"}.permits(), Semaphore{ours, "text"}.permits()}) {
        const Hold hold = lock.acquire({.wait = 1s});
        EXPECT_EQ(hold.status(), Status::wrong_type);
        EXPECT_NE(hold.reason().find("another type"), std::string::npos) << hold.reason();
    }
    EXPECT_EQ(thrown_by([&] { return Mutex(ours, "list").try_lock(); }), Status::wrong_type);
    EXPECT_EQ(thrown_by([&] { return Semaphore(ours, "text").available(); }), Status::wrong_type);
    EXPECT_EQ(Semaphore(ours, "text").release(), Status::wrong_type);
    EXPECT_EQ(server.command({"GET", "text"}), "precious");
    EXPECT_EQ(server.command({"LRANGE", "list", "0", "-1"}), "precious");
    EXPECT_EQ(time_left("list"), -1);
}

TEST_F(Mutexes, AFullRedisRefusesNewLocksButRenewsAndReleases) {
    Client client{at(server.url()), short_lease};
    Hold hold = Mutex{client, "job"}.acquire();
    server.command({"CONFIG", "SET", "maxmemory", "1"});
    EXPECT_EQ(Mutex(client, "other").acquire().status(), Status::refused);
    EXPECT_TRUE(renewed("job", 1));
    EXPECT_EQ(hold.release(), Status::ok);
}

}  // namespace seckill::lock
