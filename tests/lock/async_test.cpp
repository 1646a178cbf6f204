#include <atomic>

#include <boost/asio/bind_cancellation_slot.hpp>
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

asio::awaitable<int> sleep_then_return(std::chrono::milliseconds time, int value) {
    asio::steady_timer timer{co_await asio::this_coro::executor, time};
    co_await timer.async_wait(asio::use_awaitable);
    co_return value;
}

asio::awaitable<void> add_twenty(Lock lock, std::atomic<int>& counter) {
    for (int i = 0; i < 20; ++i) {
        Hold hold = co_await async_acquire(lock);
        counter = co_await sleep_then_return(0ms, counter + 1);
        EXPECT_EQ(co_await async_release(std::move(hold)), Status::ok);
    }
}

}  // namespace

class Coroutines : public TwoClients {
protected:
    void TearDown() override { loop.join(); }

    template <typename T>
    std::future<T> start(asio::awaitable<T> task) {
        return asio::co_spawn(loop, std::move(task), asio::use_future);
    }

    /// An acquisition that Asio's own cancellation can reach.
    std::future<Hold> start_cancellable(const Lock& lock) {
        const auto result = std::make_shared<std::promise<Hold>>();
        asio::post(loop, [this, lock, result] {
            asio::co_spawn(
                loop, async_acquire(lock),
                asio::bind_cancellation_slot(signal.slot(), [result](const std::exception_ptr&, Hold hold) {
                    result->set_value(std::move(hold));
                }));
        });
        return result->get_future();
    }

    void cancel() {
        asio::post(loop, asio::use_future([this] { signal.emit(asio::cancellation_type::terminal); })).get();
    }

    asio::cancellation_signal signal;
    asio::thread_pool loop{1};
};

TEST_F(Coroutines, OnOneThreadAreDifferentOwnersUnlessTheyShareOne) {
    const Mutex mutex{ours, "job"};
    const Terms mine{.wait = 0ms, .owner = Owner{}};
    Hold first = start(async_acquire(mutex, mine)).get();
    EXPECT_EQ(start(async_acquire(mutex, {.wait = 20ms})).get().status(), Status::timed_out);
    Hold second = start(async_acquire(mutex, mine)).get();
    EXPECT_EQ(second.fence(), first.fence());
    EXPECT_EQ(start(async_release(std::move(first))).get(), Status::ok);
    EXPECT_TRUE(exists("job"));
    second = {};
    EXPECT_TRUE(eventually([&] { return !exists("job"); }));
    EXPECT_EQ(start(async_release({})).get(), Status::not_held);
}

TEST_F(Coroutines, OnManyThreadsLoseNoIncrement) {
    server.command({"SET", "seat", "1"});
    for (const Lock& lock :
         std::vector<Lock>{Mutex{ours, "job"}, Semaphore{ours, "seat"}.permits(),
                           MultiLock{{Mutex{ours, "a"}, Mutex{theirs, "b"}}}, QuorumLock{{ours}, "job"}}) {
        std::atomic<int> counter = 0;
        asio::thread_pool pool{3};
        for (int i = 0; i < 4; ++i) asio::co_spawn(pool, add_twenty(lock, counter), asio::use_future);
        pool.join();
        EXPECT_EQ(counter, 80);
    }
}

TEST_F(Coroutines, WaitOnAnyNumberOfNamesOverOneConnection) {
    std::vector<Hold> taken;
    std::vector<std::future<Hold>> waiters;
    for (int i = 0; i < 300; ++i) {
        taken.push_back(Mutex{theirs, std::to_string(i)}.acquire());
        waiters.push_back(start(async_acquire(Mutex{ours, std::to_string(i)})));
    }
    EXPECT_TRUE(eventually([&] { return server.info("pubsub_channels") == "300"; }));
    EXPECT_NE(server.command({"CLIENT", "LIST"}).find(" sub=300 "), std::string::npos);
    EXPECT_LE(std::stoi(server.info("connected_clients")), 5);
    taken.clear();
    for (auto& waiter : waiters) EXPECT_EQ(waiter.get().status(), Status::ok);
}

TEST_F(Coroutines, AreCancelledByAsioOrByAToken) {
    const Hold taken = Mutex{theirs, "job"}.acquire();
    std::stop_source stop;
    auto by_asio = start_cancellable(Mutex{ours, "job"});
    auto by_token = start(async_acquire(Mutex{ours, "job"}, {.cancel = stop.get_token()}));
    EXPECT_TRUE(asleep_on(server, job_channel));
    cancel();
    EXPECT_EQ(by_asio.get().status(), Status::cancelled);
    stop.request_stop();
    EXPECT_EQ(by_token.get().status(), Status::cancelled);
}

TEST_F(Coroutines, CancelledInFlightLeaveNothing) {
    support::Proxy proxy{server.port()};
    Client client{at(proxy.url()), long_lease};
    const Mutex mutex{client, "job"};
    ASSERT_EQ(start(async_release(start(async_acquire(mutex)).get())).get(), Status::ok);
    for (int round = 0; round < 10; ++round) {
        proxy.hold_replies();
        auto acquisition = start_cancellable(mutex);
        EXPECT_TRUE(eventually([&] { return exists("job"); }));
        cancel();
        proxy.restore();
        EXPECT_EQ(acquisition.get().status(), Status::cancelled);
        EXPECT_FALSE(exists("job"));
    }
}

TEST_F(Coroutines, WhoseExecutorIsDestroyedLeaveNothing) {
    support::Proxy proxy{server.port()};
    Client client{at(proxy.url()), long_lease};
    ASSERT_EQ(start(async_release(start(async_acquire(Mutex{client, "free"})).get())).get(), Status::ok);
    Hold taken = Mutex{theirs, "job"}.acquire();
    {
        asio::thread_pool doomed{1};
        asio::co_spawn(doomed, async_acquire(Mutex{client, "job"}), asio::use_future);
        EXPECT_TRUE(asleep_on(server, job_channel));
        proxy.hold_replies();
        asio::co_spawn(doomed, async_acquire(Mutex{client, "free"}), asio::use_future);
        EXPECT_TRUE(eventually([&] { return exists("free"); }));
    }
    proxy.restore();
    taken.release();
    EXPECT_TRUE(eventually([&] { return !exists("free") && !exists("job"); }));
}

TEST_F(Coroutines, LosingTheLockCancelsTheirWork) {
    Client client{at(server.url()), short_lease};
    const Hold hold = start(async_acquire(Mutex{client, "job"})).get();
    EXPECT_EQ(start(while_held(hold, sleep_then_return(1ms, 7))).get(), 7);
    // A shared future outlives the reading of its exception, whose own reference count TSan cannot see.
    const auto endless = start(while_held(hold, sleep_then_return(1h, 7))).share();
    server.command({"DEL", "job"});
    EXPECT_EQ(thrown_by([&] { endless.get(); }), Status::lost);
    const auto late = start(while_held(hold, sleep_then_return(1h, 7))).share();
    EXPECT_EQ(thrown_by([&] { late.get(); }), Status::lost);
}

TEST_F(Coroutines, TakeTurnsAtAFairMutexAndAtLeasedPermits) {
    for (const Lock& lock :
         std::vector<Lock>{FairMutex{ours, "job", {.fenced = false}}, LeasedSemaphore{ours, "job", 1}}) {
        std::atomic<int> counter = 0;
        std::array tasks{start(add_twenty(lock, counter)), start(add_twenty(lock, counter)),
                         start(add_twenty(lock, counter))};
        for (auto& task : tasks) task.get();
        EXPECT_EQ(counter, 60);
        EXPECT_EQ(server.command({"KEYS", "*"}), "");
    }
}

TEST_F(Coroutines, CancellationTakesAFairWaiterOutOfTheQueue) {
    const Hold taken = FairMutex{theirs, "job", {.fenced = false}}.acquire();
    auto waiter = start_cancellable(FairMutex{ours, "job"});
    ASSERT_TRUE(eventually([&] { return exists("redisson_lock_queue:{job}"); }));
    asio::post(loop, [this] { signal.emit(asio::cancellation_type::terminal); });
    EXPECT_EQ(waiter.get().status(), Status::cancelled);
    EXPECT_EQ(server.command({"KEYS", "*"}), "job");
}

// redisson/redisson#5349 woke only one.
TEST_F(Coroutines, AllWaitersPassALatch) {
    const Latch gate{ours, "gate"};
    EXPECT_TRUE(start(async_try_set_count(gate, 1)).get());
    EXPECT_EQ(start(async_wait(gate, {.wait = 10ms})).get(), Status::timed_out);
    auto cancelled =
        asio::co_spawn(loop, async_wait(gate), asio::bind_cancellation_slot(signal.slot(), asio::use_future));
    std::vector<std::future<Status>> waiters(5);
    for (auto& waiter : waiters) waiter = start(async_wait(gate, {.wait = patience}));
    ASSERT_TRUE(asleep_on(server, "redisson_countdownlatch__channel__{gate}"));
    asio::post(loop, [this] { signal.emit(asio::cancellation_type::terminal); });
    EXPECT_EQ(cancelled.get(), Status::cancelled);

    EXPECT_EQ(start(async_count_down(gate)).get(), Status::ok);
    for (auto& waiter : waiters) EXPECT_EQ(waiter.get(), Status::ok);
    EXPECT_EQ(start(async_count_down(gate)).get(), Status::not_held);
}

}  // namespace seckill::lock
