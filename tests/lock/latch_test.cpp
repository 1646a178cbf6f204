#include "fixture.hpp"

namespace seckill::lock {

class Latches : public TwoClients {
protected:
    static constexpr const char* channel = "redisson_countdownlatch__channel__{gate}";
    static constexpr const char* openings = "seckill_lock_opened:{gate}";

    static std::future<Status> start_waiting(const Latch& latch) {
        return std::async(std::launch::async, [latch] { return latch.wait({.wait = patience}); });
    }

    const Latch gate{ours, "gate"};
    const Latch their_gate{theirs, "gate"};
    support::Proxy proxy{server.port()};
    Client cut_off{at(proxy.url())};
};

TEST_F(Latches, OpenAtZeroForEveryWaiterAndLeaveOnlyARecordThatExpires) {
    EXPECT_EQ(gate.wait(), Status::ok);
    EXPECT_TRUE(gate.try_set_count(2));
    EXPECT_FALSE(their_gate.try_set_count(5));
    std::array waiters{start_waiting(gate), start_waiting(gate), start_waiting(their_gate)};
    ASSERT_TRUE(asleep_on(server, channel));
    EXPECT_EQ(their_gate.count_down(), Status::ok);
    EXPECT_EQ(gate.count(), 1);
    for (auto& waiter : waiters) EXPECT_EQ(waiter.wait_for(0s), std::future_status::timeout);
    EXPECT_EQ(gate.count_down(), Status::ok);
    for (auto& waiter : waiters) EXPECT_EQ(waiter.get(), Status::ok);
    EXPECT_EQ(gate.count_down(), Status::not_held);
    EXPECT_EQ(gate.count(), 0);
    EXPECT_TRUE(eventually([&] { return server.command({"KEYS", "*"}) == openings; }));
    EXPECT_GT(time_left(openings), 0);
}

TEST_F(Latches, AWaitThatTimesOutOrIsCancelledCountsNothing) {
    gate.try_set_count(1);
    EXPECT_EQ(gate.wait(one_try), Status::timed_out);
    EXPECT_EQ(gate.wait({.wait = 20ms}), Status::timed_out);
    std::jthread waiter{
        [&](const std::stop_token& cancel) { EXPECT_EQ(gate.wait({.cancel = cancel}), Status::cancelled); }};
    ASSERT_TRUE(asleep_on(server, channel));
    waiter = {};
    EXPECT_EQ(gate.count(), 1);
}

TEST_F(Latches, RefuseBadCountsAndTheKeysOfOtherKinds) {
    EXPECT_EQ(thrown_by([&] { gate.try_set_count(0); }), Status::invalid_argument);
    EXPECT_EQ(thrown_by([&] { gate.try_set_count(-1); }), Status::invalid_argument);
    EXPECT_EQ(thrown_by([&] { return Latch(ours, ""); }), Status::invalid_name);
    EXPECT_EQ(thrown_by([&] { return Latch(ours, "gate", 0ms); }), Status::invalid_lease);

    const Hold mutex = Mutex{ours, "mutex"}.acquire();
    const Hold simple = SimpleLock{ours, "simple", 10min, ""}.acquire();
    const Hold seat = LeasedSemaphore{ours, "seats", 3}.acquire();
    for (const char* name : {"mutex", "simple", "seats"}) {
        const Latch latch{ours, name};
        EXPECT_EQ(thrown_by([&] { latch.try_set_count(1); }), Status::wrong_type) << name;
        EXPECT_EQ(thrown_by([&] { return latch.wait(); }), Status::wrong_type) << name;
        EXPECT_EQ(latch.count_down(), Status::wrong_type) << name;
    }
    EXPECT_EQ(server.command({"GET", "seats"}), "2");
}

TEST_F(Latches, AWaiterPassesALatchThatJavaOpenedEvenIfTheMessageIsLost) {
    gate.try_set_count(1);
    auto waiter = start_waiting(gate);
    ASSERT_TRUE(asleep_on(server, channel));
    server.command({"DEL", "gate"});
    EXPECT_EQ(waiter.get(), Status::ok);
    EXPECT_EQ(server.command({"KEYS", "*"}), openings);
}

TEST_F(Latches, AWaiterPassesALatchThatOpenedAndWasSetAgainWhileItWasCutOff) {
    gate.try_set_count(1);
    auto waiter = start_waiting(Latch{cut_off, "gate"});
    ASSERT_TRUE(asleep_on(server, channel));
    proxy.refuse();
    gate.count_down();
    EXPECT_TRUE(gate.try_set_count(1));
    proxy.restore();
    EXPECT_EQ(waiter.get(), Status::ok);
    EXPECT_EQ(gate.count(), 1);
}

TEST_F(Latches, AStrayMessageOpensNothing) {
    gate.try_set_count(1);
    auto waiter = start_waiting(gate);
    ASSERT_TRUE(asleep_on(server, channel));
    server.command({"PUBLISH", channel, "0"});
    ASSERT_TRUE(asleep_on(server, channel));
    EXPECT_EQ(waiter.wait_for(0s), std::future_status::timeout);
    gate.count_down();
}

TEST_F(Latches, RequestsThatAreSentAgainCountOnce) {
    const Latch distant{cut_off, "gate"};
    distant.try_set_count(1);  // Connects, and loads the scripts.
    distant.count_down();

    proxy.drop_replies();
    auto set = std::async(std::launch::async, [&] { return distant.try_set_count(3); });
    ASSERT_TRUE(eventually([&] { return gate.count() == 3; }));
    proxy.restore();
    EXPECT_TRUE(set.get());

    proxy.drop_replies();
    auto counted = std::async(std::launch::async, [&] { return distant.count_down(); });
    ASSERT_TRUE(eventually([&] { return gate.count() == 2; }));
    proxy.restore();
    EXPECT_EQ(counted.get(), Status::ok);

    proxy.drop_replies();
    const std::size_t replied = proxy.reply_bytes();
    auto waiter = std::async(std::launch::async, [&] { return distant.wait(one_try); });
    ASSERT_TRUE(eventually([&] { return proxy.reply_bytes() > replied; }));
    proxy.restore();
    EXPECT_EQ(waiter.get(), Status::timed_out);
    EXPECT_EQ(gate.count(), 2);
}

TEST_F(Latches, LastWhileSomeoneWaits) {
    const Latch awaited{ours, "gate", 3s};
    awaited.try_set_count(1);
    auto waiter = start_waiting(awaited);
    ASSERT_TRUE(asleep_on(server, channel));
    EXPECT_TRUE(renewed("gate", 1));
    awaited.count_down();
    EXPECT_EQ(waiter.get(), Status::ok);
}

TEST_F(Latches, OneThatIdledOutIsLostUntilItIsSetAgain) {
    EXPECT_TRUE(Latch(ours, "gate", 100ms).try_set_count(1));
    ASSERT_TRUE(eventually([&] { return !exists("gate"); }));
    EXPECT_EQ(their_gate.wait(), Status::lost);
    EXPECT_EQ(their_gate.count_down(), Status::lost);
    EXPECT_GT(time_left("seckill_lock_round:{gate}"), 0);

    EXPECT_TRUE(gate.try_set_count(1));
    EXPECT_EQ(gate.count_down(), Status::ok);
    EXPECT_EQ(their_gate.wait(), Status::ok);
}

TEST_F(Latches, ALaterRoundDoesNotOpenOneThatWasLost) {
    gate.try_set_count(1);
    auto waiter = start_waiting(Latch{cut_off, "gate"});
    ASSERT_TRUE(asleep_on(server, channel));
    proxy.refuse();
    server.command({"FLUSHALL"});
    EXPECT_TRUE(gate.try_set_count(1));
    EXPECT_EQ(gate.count_down(), Status::ok);
    proxy.restore();
    EXPECT_EQ(waiter.get(), Status::lost);
}

TEST_F(Latches, OneThatJavaSetGetsNoExpiry) {
    server.command({"SET", "gate", "2"});
    EXPECT_EQ(gate.wait(one_try), Status::timed_out);
    EXPECT_EQ(gate.count_down(), Status::ok);
    EXPECT_EQ(time_left("gate"), -1);
}

}  // namespace seckill::lock
