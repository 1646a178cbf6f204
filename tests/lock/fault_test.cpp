#include <mutex>

#include "fixture.hpp"

namespace seckill::lock {

/// `cut_off` reaches Redis through a proxy. Its connection is made and the scripts are loaded.
class Faults : public TwoClients {
protected:
    Faults() {
        server.command({"SET", "seats", "3"});
        for (const Lock& lock : kinds(cut_off)) EXPECT_EQ(lock.acquire().release(), Status::ok);
        EXPECT_TRUE(eventually([&] { return server.command({"KEYS", "*receipt*"}).empty(); }));
    }

    static std::vector<Lock> exclusive_kinds(Client& client) {
        return {Mutex{client, "job"}, SimpleLock{client, "job", 10min, ""},
                SharedMutex{client, "job"}.writer(), FairMutex{client, "job"},
                LeasedSemaphore{client, "job", 1}};
    }

    static std::vector<Lock> kinds(Client& client) {
        std::vector<Lock> all = exclusive_kinds(client);
        all.push_back(SharedMutex{client, "job"}.reader());
        all.push_back(Semaphore{client, "seats"}.permits());
        return all;
    }

    bool all_free() { return !exists("job") && server.command({"GET", "seats"}) == "3"; }

    support::Proxy proxy{server.port()};
    Client cut_off{at(proxy.url()), long_lease};
};

TEST_F(Faults, AnAcquireThatIsSentAgainIsHeldOnce) {
    for (const Lock& lock : kinds(cut_off)) {
        const std::size_t connections = proxy.connections();
        proxy.drop_replies();
        Contender contender{lock};
        ASSERT_TRUE(eventually([&] { return !all_free(); }));
        proxy.restore();
        Hold hold = contender.result();
        EXPECT_GT(proxy.connections(), connections);
        EXPECT_EQ(hold.release(), Status::ok);
        EXPECT_TRUE(all_free());
    }
}

TEST_F(Faults, AnAcquireWhoseReplyIsDelayedPastTheTimeoutIsHeldOnce) {
    Client impatient{at(proxy.url(), 500ms), long_lease};
    ASSERT_TRUE(Mutex(impatient, "other").acquire());
    const std::size_t connections = proxy.connections();
    proxy.hold_replies();
    Contender contender{Mutex{impatient, "job"}};
    ASSERT_TRUE(eventually([&] { return exists("job") && proxy.connections() > connections; }));
    proxy.restore();
    Hold hold = contender.result();
    EXPECT_EQ(server.command({"HVALS", "job"}), "1");
    EXPECT_EQ(hold.release(), Status::ok);
    EXPECT_FALSE(exists("job"));
}

TEST_F(Faults, AReleaseThatIsSentAgainSucceedsAndSparesTheNextHolder) {
    const std::vector<Lock> rivals = exclusive_kinds(theirs);
    for (std::size_t kind = 0; kind < rivals.size(); ++kind) {
        Hold hold = exclusive_kinds(cut_off)[kind].acquire();
        proxy.drop_replies();
        auto released = std::async(std::launch::async, [&] { return hold.release(); });
        Hold next = Contender{rivals[kind]}.result();
        proxy.restore();
        EXPECT_EQ(released.get(), Status::ok);
        EXPECT_EQ(next.release(), Status::ok);
    }
}

TEST_F(Faults, PermitsThatAreReleasedAgainAreAddedOnce) {
    proxy.drop_replies();
    auto released = std::async(std::launch::async, [&] { return Semaphore{cut_off, "seats"}.release(2); });
    ASSERT_TRUE(eventually([&] { return server.command({"GET", "seats"}) == "5"; }));
    proxy.restore();
    EXPECT_EQ(released.get(), Status::ok);
    EXPECT_EQ(server.command({"GET", "seats"}), "5");
}

TEST_F(Faults, AnAbandonedGrantIsUndoneWhenRedisIsBack) {
    for (const Lock& lock : kinds(cut_off)) {
        ASSERT_TRUE(lock.acquire());
        proxy.drop_replies();
        Contender contender{lock, 0ms};
        ASSERT_TRUE(eventually([&] { return !all_free(); }));
        proxy.refuse();
        EXPECT_EQ(contender.result().status(), Status::unavailable);
        proxy.restore();
        EXPECT_TRUE(eventually([&] { return all_free(); }));
    }
}

TEST_F(Faults, AnAcquireThatArrivesAfterItsWithdrawalDoesNothing) {
    support::Proxy slow_path{server.port()};
    for (std::size_t kind = 0; kind < kinds(ours).size(); ++kind) {
        proxy.retarget(slow_path.port());
        Client client{at(proxy.url()), long_lease};
        const Lock lock = kinds(client)[kind];
        ASSERT_TRUE(Mutex(client, "other").acquire());

        slow_path.hold_requests();
        const std::size_t sent = slow_path.request_bytes();
        Contender contender{lock};
        ASSERT_TRUE(eventually([&] { return slow_path.request_bytes() > sent; }));
        proxy.retarget(server.port());
        proxy.cut();
        EXPECT_EQ(contender.result().release(), Status::ok);

        const int scripts_run = server.calls("evalsha");
        slow_path.restore();
        ASSERT_TRUE(eventually([&] { return server.calls("evalsha") > scripts_run; }));
        EXPECT_TRUE(all_free());
    }
}

TEST_F(Faults, CancellingAcquiresInFlightLeavesNothing) {
    for (int round = 0; round < 3; ++round) {
        for (const Lock& lock : kinds(cut_off)) {
            proxy.hold_replies();
            Contender contender{lock};
            ASSERT_TRUE(eventually([&] { return !all_free(); }));
            contender.cancel();
            proxy.restore();
            EXPECT_EQ(contender.result().status(), Status::cancelled);
            EXPECT_TRUE(all_free());
        }
    }
}

TEST_F(Faults, AHolderThatIsCutOffIsToldFirstAndCanLockAgain) {
    Client client{at(proxy.url()), {.watchdog_lease = 3s}};
    const Mutex mutex{client, "job"};
    mutex.lock();
    const std::stop_token first_loss = mutex.lost();
    proxy.black_hole();
    Hold next = Contender{Mutex{theirs, "job"}}.result();
    EXPECT_TRUE(first_loss.stop_requested());
    EXPECT_FALSE(mutex.held());
    EXPECT_GT(next.fence(), mutex.fence());
    EXPECT_EQ(next.release(), Status::ok);

    proxy.restore();
    proxy.cut();
    mutex.lock();  // Not a re-entry: the lost hold does not count.
    EXPECT_TRUE(renewed("job", 1));
    EXPECT_FALSE(mutex.lost().stop_requested());
    EXPECT_EQ(mutex.unlock(), Status::ok);
    EXPECT_EQ(mutex.unlock(), Status::lost);
    EXPECT_FALSE(exists("job"));
}

TEST_F(Faults, AFailedRenewalIsTriedAgain) {
    Client client{at(proxy.url()), {.watchdog_lease = 3s}};
    const Hold hold = Mutex{client, "job"}.acquire();
    proxy.refuse();
    ASSERT_TRUE(eventually([&] { return time_left("job") < 1900; }));
    proxy.restore();
    EXPECT_TRUE(renewed("job", 2));
    EXPECT_EQ(hold.status(), Status::ok);
}

TEST_F(Faults, AReleaseJustBeforeTheSubscriptionIsNotMissed) {
    Hold taken = Mutex{theirs, "job"}.acquire();
    const int asked = server.calls("evalsha");
    proxy.hold_replies();
    Contender waiter{Mutex{cut_off, "job"}};
    ASSERT_TRUE(eventually([&] { return server.calls("evalsha") > asked; }));
    taken.release();
    EXPECT_EQ(server.calls("subscribe"), 0);
    proxy.restore();
    EXPECT_EQ(waiter.result().status(), Status::ok);
}

TEST_F(Faults, AReleaseWhileTheWaiterIsDisconnectedIsNotMissed) {
    Hold taken = Mutex{theirs, "job"}.acquire();
    Contender waiter{Mutex{cut_off, "job"}};
    ASSERT_TRUE(asleep_on(server, job_channel));
    proxy.refuse();
    taken.release();
    proxy.restore();
    EXPECT_EQ(waiter.result().status(), Status::ok);
}

TEST_F(Faults, AGrantThatArrivesAfterItsLeaseIsNotHeld) {
    proxy.delay_replies(300ms);
    const Hold hold = Mutex{cut_off, "late", {.lease = 100ms}}.acquire(one_try);
    EXPECT_NE(server.command({"GET", "redisson_lock_token:{late}"}), "(nil)");
    EXPECT_FALSE(hold);
    EXPECT_EQ(hold.status(), Status::lost);
}

TEST_F(Faults, AGuardDoesNotThrowWhenRedisHasStopped) {
    const Mutex mutex{ours, "job"};
    const SharedMutex book{ours, "book"};
    book.lock();
    EXPECT_NO_THROW({
        const std::lock_guard guard{mutex};
        server.kill();
    });
    EXPECT_EQ(book.unlock(), Status::unavailable);
    EXPECT_EQ(thrown_by([&] { return mutex.try_lock(); }), Status::unavailable);
}

TEST_F(Faults, AFailedReleaseIsFinishedInTheBackground) {
    Hold hold = Mutex{cut_off, "job"}.acquire();
    proxy.refuse();
    EXPECT_EQ(hold.release(), Status::unavailable);
    proxy.restore();
    EXPECT_TRUE(eventually([&] { return !exists("job"); }));
}

TEST_F(Faults, AClientMadeWhileRedisIsDownGivesUpAtItsLimitOrOutlastsTheOutage) {
    server.kill();
    Client hasty{at(server.url()), {.outage_limit = 50ms}};
    EXPECT_EQ(Contender(Mutex(hasty, "job")).result().status(), Status::unavailable);
    Contender contender{Mutex{ours, "job"}};
    server.restart();
    EXPECT_EQ(contender.result().status(), Status::ok);
}

TEST_F(Faults, TheFirstTryAfterARestartSucceeds) {
    ASSERT_TRUE(Mutex(ours, "job").acquire());
    server.restart();
    EXPECT_EQ(Mutex(ours, "job").acquire(one_try).status(), Status::ok);
}

}  // namespace seckill::lock
