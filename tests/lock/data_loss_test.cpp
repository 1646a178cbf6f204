#include <boost/asio/co_spawn.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/use_future.hpp>

#include <seckill/lock/async.hpp>

#include "fixture.hpp"

namespace seckill::lock {
namespace {

namespace asio = boost::asio;

asio::awaitable<void> work_without_end() {
    asio::steady_timer timer{co_await asio::this_coro::executor, patience};
    co_await timer.async_wait(asio::use_awaitable);
}

}  // namespace

/// Redis as Debian installs it, which comes back from a crash with its last snapshot, if it has one.
class DataLoss : public testing::Test {
protected:
    /// No lease is renewed or runs out during a test, so only the new history can tell its holder.
    std::vector<Hold> hold_every_leased_kind() {
        std::vector<Hold> holds;
        for (const auto lease : {std::optional<std::chrono::milliseconds>{}, {5min}}) {
            const std::string prefix = lease ? "fixed:" : "renewed:";
            for (const Lock& lock :
                 std::vector<Lock>{Mutex{holder, prefix + "mutex", {.lease = lease}},
                                   FairMutex{holder, prefix + "fair", {.lease = lease}},
                                   SharedMutex{holder, prefix + "read", lease}.reader(),
                                   SharedMutex{holder, prefix + "write", lease}.writer(),
                                   LeasedSemaphore{holder, prefix + "seats", 3, lease}.permits(2),
                                   QuorumLock{{holder}, prefix + "quorum", lease},
                                   MultiLock{{Mutex{holder, prefix + "member", {.lease = lease}}}},
                                   SimpleLock{holder, prefix + "simple", 10min}}) {
                holds.push_back(lock.acquire());
                EXPECT_EQ(holds.back().status(), Status::ok) << holds.back().reason();
            }
        }
        return holds;
    }

    static bool is_told(const Hold& hold) {
        return eventually([&] { return hold.lost().stop_requested(); });
    }

    std::future<Status> start_waiting(const Latch& latch) {
        auto waiter = std::async(std::launch::async, [latch] { return latch.wait({.wait = patience}); });
        EXPECT_TRUE(asleep_on(server, "redisson_countdownlatch__channel__{gate}"));
        return waiter;
    }

    support::RedisServer server{support::AsDebianInstallsIt{}};
    Client client{redis::parse_url(server.url())};
    Client holder{at(server.url()), long_lease};
};

TEST_F(DataLoss, AFenceRisesThroughARestartAndRedissonGoesOnFromIt) {
    const std::string counter = "redisson_lock_token:{job}";
    for (const Lock& lock : std::vector<Lock>{Mutex{client, "job"}, FairMutex{client, "job"}}) {
        std::int64_t last = 0;
        for (int grant = 0; grant < 6; ++grant) last = lock.acquire().fence();
        server.restart();
        ASSERT_EQ(server.command({"GET", counter}), "(nil)");
        const std::int64_t next = lock.acquire().fence();
        EXPECT_GT(next, last);
        EXPECT_EQ(server.command({"INCR", counter}), std::to_string(next + 1));
    }
}

TEST_F(DataLoss, AFenceRisesThroughARestartFromAnOlderSnapshot) {
    const Mutex mutex{client, "job"};
    const std::int64_t saved = mutex.acquire().fence();
    server.command({"SAVE"});
    const std::int64_t last = mutex.acquire().fence();
    server.restart();
    ASSERT_EQ(server.command({"GET", "redisson_lock_token:{job}"}), std::to_string(saved));
    EXPECT_GT(mutex.acquire().fence(), last);
}

TEST_F(DataLoss, EveryKindOfHolderIsToldOfARestart) {
    std::vector<Hold> holds = hold_every_leased_kind();
    const Semaphore printers{holder, "printers"};
    printers.try_set_permits(2);
    holds.push_back(printers.permits().acquire());
    holds.push_back(printers.permits().acquire());
    asio::thread_pool loop{1};
    const Hold of_a_coroutine =
        asio::co_spawn(loop, async_acquire(Mutex{holder, "coroutine"}), asio::use_future).get();
    ASSERT_TRUE(of_a_coroutine);
    const auto work =
        asio::co_spawn(loop, while_held(of_a_coroutine, work_without_end()), asio::use_future).share();

    server.restart();
    ASSERT_EQ(server.command({"DBSIZE"}), "0");
    for (std::size_t i = 0; i < holds.size(); ++i) EXPECT_TRUE(is_told(holds[i])) << i;
    EXPECT_EQ(thrown_by([&] { work.get(); }), Status::lost);
    loop.join();
}

TEST_F(DataLoss, OnlyTheHoldsThatASnapshotLacksAreLost) {
    std::vector<Hold> saved = hold_every_leased_kind();
    server.command({"PEXPIRE", "fixed:fair", "60000"});  // As if the snapshot had an earlier grant.
    server.command({"SAVE"});
    const Hold unsaved = Mutex{holder, "unsaved", {.lease = 6min}}.acquire();

    server.restart();
    EXPECT_TRUE(is_told(unsaved));
    EXPECT_TRUE(eventually([&] { return std::stol(server.command({"PTTL", "fixed:fair"})) > 60'000; }));
    // The check does not give a fixed lease the watchdog's.
    EXPECT_LT(std::stol(server.command({"PTTL", "fixed:fair"})), std::chrono::milliseconds{6min}.count());
    for (std::size_t i = 0; i < saved.size(); ++i) EXPECT_EQ(saved[i].release(), Status::ok) << i;
}

TEST_F(DataLoss, ALatchThatARestartLostIsNotOpen) {
    const Latch gate{client, "gate"};
    gate.try_set_count(2);
    auto waiter = start_waiting(Latch{holder, "gate"});
    server.restart();
    ASSERT_EQ(server.command({"EXISTS", "gate"}), "0");

    EXPECT_EQ(waiter.get(), Status::lost);
    EXPECT_EQ(gate.wait(), Status::lost);
    EXPECT_EQ(gate.count_down(), Status::lost);
    EXPECT_EQ(thrown_by([&] { return gate.count(); }), Status::lost);
    asio::thread_pool loop{1};
    EXPECT_EQ(asio::co_spawn(loop, async_wait(gate), asio::use_future).get(), Status::lost);
    EXPECT_EQ(asio::co_spawn(loop, async_count_down(gate), asio::use_future).get(), Status::lost);

    const Latch set_again{holder, "gate"};
    EXPECT_TRUE(set_again.try_set_count(1));
    EXPECT_EQ(set_again.count_down(), Status::ok);
    EXPECT_EQ(gate.wait(), Status::ok);
}

TEST_F(DataLoss, ALatchThatJavaSetIsNotOpenedByAnEarlierRoundInASnapshot) {
    const Latch gate{client, "gate"};
    gate.try_set_count(1);
    gate.count_down();
    server.command({"SAVE"});
    server.command({"SET", "gate", "2"});
    auto waiter = start_waiting(gate);
    server.restart();
    ASSERT_EQ(server.command({"KEYS", "*opened*"}), "seckill_lock_opened:{gate}");
    EXPECT_EQ(waiter.get(), Status::lost);
    EXPECT_EQ(gate.wait(), Status::lost);
}

}  // namespace seckill::lock
