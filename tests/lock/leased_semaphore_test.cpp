#include <atomic>
#include <deque>
#include <mutex>

#include "fixture.hpp"

// A comment with a number names the fault in github.com/redisson/redisson that the test rules out.
namespace seckill::lock {

class LeasedSemaphores : public TwoClients {
protected:
    static constexpr const char* leases = "{seats}:timeout";
    static constexpr const char* channel = "redisson_sc:{seats}";

    std::string first_permit() { return server.command({"ZRANGE", leases, "0", "0"}); }

    const LeasedSemaphore seats{ours, "seats", 3};
    const LeasedSemaphore their_seats{theirs, "seats", 3};
};

TEST_F(LeasedSemaphores, CountPermitsAndLeaveNothing) {
    EXPECT_EQ(seats.available(), 3);
    {
        const std::lock_guard one{seats};
        const Hold two = their_seats.permits(2).acquire(one_try);
        EXPECT_TRUE(two);
        EXPECT_EQ(seats.available(), 0);
        EXPECT_FALSE(seats.try_lock_for(20ms));
        EXPECT_EQ(seats.acquire(one_try).reason(), "lock 'seats': too few of its permits are free");
    }
    EXPECT_EQ(seats.unlock(), Status::not_held);
    EXPECT_EQ(server.command({"KEYS", "*"}), "");
}

TEST_F(LeasedSemaphores, NeverAdmitMoreThanTheirSize) {
    std::atomic<int> inside = 0;
    std::atomic<int> done = 0;
    {
        std::vector<std::jthread> threads(8);
        for (std::size_t i = 0; i < threads.size(); ++i) {
            threads[i] =
                std::jthread{[&, count = 1 + static_cast<int>(i % 2), &pool = i < 4 ? seats : their_seats] {
                    for (int round = 0; round < 25; ++round) {
                        const Hold hold = pool.permits(count).acquire({.wait = patience});
                        if (!hold) return;
                        EXPECT_LE(inside += count, 3);
                        std::this_thread::yield();
                        inside -= count;
                        ++done;
                    }
                }};
        }
    }
    EXPECT_EQ(done, 8 * 25);
    EXPECT_EQ(server.command({"KEYS", "*"}), "");
}

TEST_F(LeasedSemaphores, RefuseBadCountsAnotherSizeAndTheKeysOfOtherKinds) {
    for (const int count : {0, -1}) {
        EXPECT_EQ(thrown_by([&] { return LeasedSemaphore(ours, "seats", count); }), Status::invalid_argument);
        EXPECT_EQ(thrown_by([&] { return seats.permits(count); }), Status::invalid_argument);
    }
    EXPECT_EQ(thrown_by([&] { return seats.permits(4); }), Status::invalid_argument);
    const LeasedSemaphore hall{ours, "hall", 5000};
    EXPECT_EQ(hall.permits(1000).acquire().release(), Status::ok);
    EXPECT_EQ(thrown_by([&] { return hall.permits(1001); }), Status::invalid_argument);

    const Hold seat = seats.acquire();
    const Hold resized = LeasedSemaphore{theirs, "seats", 5}.acquire();
    EXPECT_EQ(resized.status(), Status::invalid_argument);
    EXPECT_EQ(resized.reason(), "lock 'seats': its pool has 3 permits, not 5");

    const Hold mutex = Mutex{ours, "mutex"}.acquire();
    const Hold simple = SimpleLock{ours, "simple", 10min, ""}.acquire();
    Latch{ours, "latch"}.try_set_count(3);
    for (const char* name : {"mutex", "simple", "latch"}) {
        EXPECT_EQ(LeasedSemaphore(ours, name, 3).acquire().status(), Status::wrong_type) << name;
        EXPECT_EQ(thrown_by([&] { LeasedSemaphore(ours, name, 3).make_permanent(); }), Status::wrong_type)
            << name;
    }
}

TEST_F(LeasedSemaphores, AreRenewedWhileTheHolderLivesAndTellOfTheirLoss) {
    Client client{at(server.url()), short_lease};
    Hold hold = LeasedSemaphore{client, "seats", 3}.permits(2).acquire();
    const Hold mutex = Mutex{client, "job"}.acquire();  // Its renewals need another script.
    EXPECT_TRUE(renewed("seats", 3));
    EXPECT_EQ(seats.available(), 1);
    EXPECT_EQ(hold.status(), Status::ok);
    server.command({"ZREM", leases, first_permit()});
    EXPECT_TRUE(eventually([&] { return hold.lost().stop_requested(); }));
    EXPECT_EQ(hold.release(), Status::lost);
    EXPECT_EQ(mutex.status(), Status::ok);
}

TEST_F(LeasedSemaphores, ADeadHoldersPermitsComeBack) {
    const Hold living = seats.acquire();
    std::optional<Client> dying{std::in_place, at(server.url()), ClientOptions{.watchdog_lease = 500ms}};
    const Hold dead = LeasedSemaphore{*dying, "seats", 3}.permits(2).acquire();
    ASSERT_TRUE(dead);
    dying.reset();
    EXPECT_EQ(Contender(their_seats.permits(2)).result().release(), Status::ok);
    EXPECT_EQ(seats.available(), 2);
}

TEST_F(LeasedSemaphores, AReleaseWakesOneWaiterThatItCanServe) {
    const Hold two = their_seats.permits(2).acquire();
    Hold hold = their_seats.acquire();
    Contender large{seats.permits(3)};
    ASSERT_TRUE(asleep_on(server, channel));
    std::deque<Contender> small;
    for (int i = 0; i < 5; ++i) small.emplace_back(seats);
    const auto served = [&] { return std::ranges::count_if(small, &Contender::finished); };

    // Waiters also look once a second. Of several hand-overs, at least one falls between those looks.
    int fewest_scripts = 100;
    for (int turn = 1; turn <= 3; ++turn) {
        ASSERT_TRUE(asleep_on(server, channel));
        const int before = server.calls("evalsha");
        hold.release();
        ASSERT_TRUE(eventually([&] { return served() == 1; }));
        fewest_scripts = std::min(fewest_scripts, server.calls("evalsha") - before);
        hold = std::ranges::find_if(small, &Contender::finished)->result();
    }
    EXPECT_EQ(fewest_scripts, 2);  // The release and one grant.
    EXPECT_FALSE(large.finished());
}

// 5762
TEST_F(LeasedSemaphores, AWaiterFindsAPermitWhoseMessageWasLost) {
    const Hold all = their_seats.permits(3).acquire();
    Contender waiter{seats};
    ASSERT_TRUE(asleep_on(server, channel));
    server.command(
        {"EVAL", "redis.call('ZPOPMIN', KEYS[1]) redis.call('INCR', KEYS[2])", "2", leases, "seats"});
    EXPECT_EQ(waiter.result().status(), Status::ok);
}

// 4086
TEST_F(LeasedSemaphores, AnExpiredPermitIsReportedLostAndReturnsOnce) {
    seats.make_permanent();
    for (const bool taken_back : {false, true}) {
        Hold hold = LeasedSemaphore{ours, "seats", 3, 300ms}.acquire();
        ASSERT_TRUE(eventually([&] { return seats.available() == 3; }));
        if (taken_back) EXPECT_EQ(their_seats.permits(3).acquire(one_try).release(), Status::ok);
        EXPECT_EQ(hold.release(), Status::lost);
        EXPECT_EQ(hold.release(), Status::not_held);
        EXPECT_TRUE(eventually([&] { return !exists(leases); }));
        EXPECT_EQ(server.command({"GET", "seats"}), "3");
    }
}

// 6343
TEST_F(LeasedSemaphores, SeveralPermitsAreLostTogetherAndEachReturnsOnce) {
    seats.make_permanent();
    Hold hold = seats.permits(3).acquire();
    server.command({"ZADD", leases, "1", first_permit()});
    Hold next = their_seats.acquire(one_try);
    EXPECT_EQ(hold.release(), Status::lost);
    EXPECT_EQ(seats.available(), 2);
    EXPECT_EQ(next.release(), Status::ok);
    EXPECT_EQ(server.command({"GET", "seats"}), "3");
}

// 2444, 4100
TEST_F(LeasedSemaphores, AnAbandonedPoolExpiresWithItsLastLease) {
    const Hold abandoned = LeasedSemaphore{ours, "seats", 3, 400ms}.acquire();
    ASSERT_TRUE(abandoned);
    EXPECT_TRUE(eventually([&] { return server.command({"KEYS", "*"}).empty(); }));
}

// 2444, 4100
TEST_F(LeasedSemaphores, TheLeasesExpireWithAPoolThatJavaGaveAnExpiry) {
    server.command({"SET", "seats", "3", "EX", "3600"});
    const std::string expiry = server.command({"PEXPIRETIME", "seats"});
    Hold hold = seats.acquire();
    EXPECT_EQ(server.command({"PEXPIRETIME", leases}), expiry);
    hold.release();
    EXPECT_EQ(server.command({"PEXPIRETIME", "seats"}), expiry);
}

TEST_F(LeasedSemaphores, APoolThatIsMadePermanentWhileInUseStays) {
    Hold hold = seats.acquire();
    their_seats.make_permanent();
    EXPECT_EQ(time_left(leases), -1);
    hold.release();
    EXPECT_EQ(server.command({"KEYS", "*"}), "seats");
    EXPECT_EQ(server.command({"GET", "seats"}), "3");
    EXPECT_EQ(time_left("seats"), -1);
}

}  // namespace seckill::lock
