#include <mutex>
#include <shared_mutex>

#include "fixture.hpp"

namespace seckill::lock {

using SimpleLocks = TwoClients;

TEST_F(SimpleLocks, ExcludeHmdpsInBothDirections) {
    const support::Words hmdp_locks{"SET", "lock:order:7", "0123abcd-1", "NX", "EX", "600"};
    const SimpleLock lock{ours, "order:7", 10min};
    Hold hold = lock.acquire();
    EXPECT_GT(time_left("lock:order:7"), 0);
    EXPECT_EQ(server.command(hmdp_locks), "(nil)");
    EXPECT_EQ(hold.release(), Status::ok);
    EXPECT_EQ(server.command(hmdp_locks), "OK");
    EXPECT_FALSE(lock.try_lock());
}

TEST_F(SimpleLocks, ReleaseOnlyTheirOwnMark) {
    Hold hold = SimpleLock{ours, "job", 10min}.acquire();
    server.command({"SET", "lock:job", "the next holder"});
    EXPECT_EQ(hold.release(), Status::lost);
    EXPECT_EQ(server.command({"GET", "lock:job"}), "the next holder");
}

TEST_F(SimpleLocks, WakeEachOther) {
    Hold hold = SimpleLock{theirs, "job", 10min}.acquire();
    Contender waiter{SimpleLock{ours, "job", 10min}};
    ASSERT_TRUE(asleep_on(server, "seckill_lock_channel:{lock:job}"));
    hold.release();
    EXPECT_EQ(waiter.result().status(), Status::ok);
}

using SharedMutexes = TwoClients;

TEST_F(SharedMutexes, AdmitManyReadersOrOneWriter) {
    const SharedMutex mine{ours, "book"};
    const SharedMutex other{theirs, "book"};
    {
        const std::shared_lock first{mine};
        const std::shared_lock second{other, 0ms};
        EXPECT_TRUE(second);
        EXPECT_EQ(server.command({"HGET", "book", "mode"}), "read");
        EXPECT_EQ(other.acquire(one_try).status(), Status::timed_out);
    }
    {
        const std::unique_lock writing{mine};
        EXPECT_FALSE(other.try_lock_shared());
        EXPECT_FALSE(other.try_lock());
    }
    EXPECT_EQ(server.command({"DBSIZE"}), "0");
}

TEST_F(SharedMutexes, AWriterWaitsForTheLastReader) {
    Hold first = SharedMutex{theirs, "book"}.reader().acquire();
    Hold second = SharedMutex{theirs, "book"}.reader().acquire();
    Contender writer{SharedMutex{ours, "book"}.writer()};
    second.release();
    ASSERT_TRUE(asleep_on(server, "redisson_rwlock:{book}"));
    EXPECT_FALSE(writer.finished());
    first.release();
    EXPECT_EQ(writer.result().status(), Status::ok);
}

TEST_F(SharedMutexes, ADowngradeLetsAllReadersInAndKeepsWritersOut) {
    const SharedMutex book{ours, "book"};
    const SharedMutex other{theirs, "book"};
    book.lock();
    const std::shared_lock reading{book, 0ms};
    ASSERT_TRUE(reading);
    Contender first{other.reader()};
    Contender second{other.reader()};
    ASSERT_TRUE(asleep_on(server, "redisson_rwlock:{book}"));
    EXPECT_EQ(book.unlock(), Status::ok);
    EXPECT_EQ(first.result().status(), Status::ok);
    EXPECT_EQ(second.result().status(), Status::ok);
    EXPECT_FALSE(other.try_lock());
    EXPECT_EQ(thrown_by([&] { book.lock(); }), Status::would_deadlock);
}

TEST_F(SharedMutexes, AWriterThatStopsReadingStillWrites) {
    const SharedMutex book{ours, "book"};
    const std::unique_lock writing{book};
    book.lock_shared();
    EXPECT_EQ(book.unlock_shared(), Status::ok);
    EXPECT_FALSE(SharedMutex(theirs, "book").try_lock_shared());
}

TEST_F(SharedMutexes, ADeadReaderDoesNotOutliveTheOthers) {
    std::optional<Client> dying{std::in_place, at(server.url()), short_lease};
    const Hold dead = SharedMutex{*dying, "book"}.reader().acquire();
    const std::string marker = server.command({"KEYS", "{book}:*:rwlock_timeout:1"});
    ASSERT_TRUE(exists(marker));
    dying.reset();

    Client living{at(server.url()), short_lease};
    Hold reader = SharedMutex{living, "book"}.reader().acquire();
    ASSERT_TRUE(renewed("book", 4));
    ASSERT_TRUE(eventually([&] { return !exists(marker); }));
    EXPECT_NE(server.command({"KEYS", "{book}:*"}), "");
    EXPECT_EQ(reader.release(), Status::ok);
    EXPECT_EQ(SharedMutex(ours, "book").acquire(one_try).status(), Status::ok);
}

TEST_F(SharedMutexes, AShortLeaseDoesNotCutALongOne) {
    const Hold slow = SharedMutex{ours, "book"}.reader().acquire();
    Client client{at(server.url()), short_lease};
    Hold quick = SharedMutex{client, "book"}.reader().acquire();
    ASSERT_TRUE(eventually([&] { return server.calls("pexpire") >= 2; }));
    EXPECT_GT(time_left("book"), 60'000);
    quick.release();
    EXPECT_GT(time_left("book"), 60'000);
}

using Semaphores = TwoClients;

TEST_F(Semaphores, CountPermits) {
    const Semaphore seats{ours, "seats"};
    EXPECT_EQ(seats.available(), 0);
    EXPECT_FALSE(seats.try_acquire());
    EXPECT_TRUE(seats.try_set_permits(3));
    EXPECT_FALSE(seats.try_set_permits(9));
    seats.acquire(2);
    EXPECT_FALSE(seats.try_acquire_for(10ms, 2));
    {
        const Lock seat = seats.permits();
        const std::lock_guard guard{seat};
        EXPECT_FALSE(seat.try_lock());
    }
    EXPECT_EQ(Semaphore(theirs, "seats").release(2), Status::ok);
    EXPECT_EQ(seats.release(0), Status::invalid_argument);
    EXPECT_EQ(seats.available(), 3);
    EXPECT_TRUE(eventually([&] { return server.command({"KEYS", "*"}) == "seats"; }));
}

TEST_F(Semaphores, ALargeRequestDoesNotHideAReleaseFromASmallOne) {
    const Semaphore seats{ours, "seats"};
    Contender large{seats.permits(5)};
    ASSERT_TRUE(asleep_on(server, "redisson_sc:{seats}"));
    Contender small{seats.permits(1)};
    ASSERT_TRUE(asleep_on(server, "redisson_sc:{seats}"));
    Semaphore{theirs, "seats"}.release();
    EXPECT_EQ(small.result().status(), Status::ok);
    EXPECT_FALSE(large.finished());
    Semaphore{theirs, "seats"}.release(4);
    EXPECT_EQ(large.result().status(), Status::ok);
}

using MultiLocks = TwoClients;

TEST_F(MultiLocks, HoldNothingWhileTheyWait) {
    Hold taken = Mutex{theirs, "job"}.acquire();
    const MultiLock both{{Mutex{ours, "free"}, Mutex{ours, "job"}}};
    EXPECT_FALSE(both.try_lock());
    Contender waiter{both};
    ASSERT_TRUE(asleep_on(server, job_channel));
    EXPECT_FALSE(exists("free"));
    taken.release();
    Hold all = waiter.result();
    EXPECT_EQ(server.command({"EXISTS", "free", "job"}), "2");
    EXPECT_EQ(all.release(), Status::ok);
    EXPECT_EQ(server.command({"EXISTS", "free", "job"}), "0");
}

TEST_F(MultiLocks, InOppositeOrdersDoNotDeadlock) {
    const auto work = [](const MultiLock& both) {
        int done = 0;
        while (done < 50 && both.acquire({.wait = patience})) ++done;
        return done;
    };
    auto other = std::async(std::launch::async, work, MultiLock{{Mutex{theirs, "b"}, Mutex{theirs, "a"}}});
    EXPECT_EQ(work(MultiLock{{Mutex{ours, "a"}, Mutex{ours, "b"}}}), 50);
    EXPECT_EQ(other.get(), 50);
}

TEST_F(MultiLocks, EnterWhatTheirOwnerHoldsAndAreLostWithAnyMember) {
    Client client{at(server.url()), short_lease};
    const Mutex first{ours, "first"};
    const MultiLock both{{first, Mutex{client, "second"}}};
    const std::lock_guard outer{first};
    ASSERT_TRUE(both.try_lock());
    server.command({"DEL", "second"});
    EXPECT_TRUE(eventually([&] { return both.lost().stop_requested(); }));
    EXPECT_EQ(both.unlock(), Status::lost);
    EXPECT_TRUE(first.held());
    EXPECT_TRUE(exists("first"));
}

}  // namespace seckill::lock
