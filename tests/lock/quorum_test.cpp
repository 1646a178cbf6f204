#include <array>
#include <atomic>
#include <deque>
#include <mutex>

#include "fixture.hpp"

namespace seckill::lock {

class QuorumLocks : public testing::Test {
protected:
    /// The lock as another process would have it.
    QuorumLock rival(const ClientOptions& options = long_lease,
                     std::optional<std::chrono::milliseconds> lease = {}) {
        std::vector<std::reference_wrapper<Client>> own;
        own.reserve(servers.size());
        for (auto& server : servers) own.emplace_back(clients.emplace_back(at(server.url()), options));
        return QuorumLock{own, "job", lease};
    }

    bool held_on(long count) {
        return eventually([&] {
            return count == std::ranges::count_if(servers, [](auto& server) {
                       return server.answering() && server.command({"EXISTS", "job"}) == "1";
                   });
        });
    }

    std::array<support::RedisServer, 3> servers;
    std::deque<Client> clients;
};

TEST_F(QuorumLocks, TakeEveryServerAndWakeEachOther) {
    const QuorumLock lock = rival();
    lock.lock();
    EXPECT_TRUE(held_on(3));
    EXPECT_TRUE(lock.try_lock());
    EXPECT_EQ(lock.unlock(), Status::ok);
    EXPECT_FALSE(rival().try_lock());

    Contender waiter{rival()};
    ASSERT_TRUE(
        eventually([&] { return servers[0].calls("subscribe") + servers[1].calls("subscribe") > 0; }));
    EXPECT_EQ(lock.unlock(), Status::ok);
    EXPECT_EQ(waiter.result().status(), Status::ok);
    EXPECT_TRUE(held_on(0));
}

TEST_F(QuorumLocks, AWaiterIsNotWokenByItsOwnMinority) {
    servers[0].command({"HSET", "job", "another", "1"});
    servers[1].command({"HSET", "job", "another", "1"});
    const Contender waiter{rival()};
    EXPECT_TRUE(asleep_on(servers[0], job_channel));
    EXPECT_TRUE(held_on(2));
    EXPECT_FALSE(waiter.finished());
}

TEST_F(QuorumLocks, ExcludeWithAMinorityDeadOrFrozen) {
    for (const auto fault : {&support::RedisServer::freeze, &support::RedisServer::kill}) {
        (servers[0].*fault)();
        std::atomic<int> counter = 0;
        const auto work = [&](const QuorumLock& lock) {
            for (int i = 0; i < 15; ++i) {
                const std::lock_guard guard{lock};
                const int value = counter;
                std::this_thread::yield();
                counter = value + 1;
            }
        };
        std::jthread other{work, rival()};
        work(rival());
        other.join();
        EXPECT_EQ(counter, 30);
    }
}

TEST_F(QuorumLocks, AreUnavailableWithoutAMajority) {
    servers[0].kill();
    servers[1].kill();
    EXPECT_EQ(rival().acquire({.wait = 100ms}).status(), Status::unavailable);
    EXPECT_TRUE(held_on(0));
}

TEST_F(QuorumLocks, AreLostOnlyWithTheMajority) {
    const Hold hold = rival(short_lease).acquire();
    ASSERT_TRUE(held_on(3));
    servers[0].kill();
    const int renewals = servers[1].calls("evalsha");
    ASSERT_TRUE(eventually([&] { return servers[1].calls("evalsha") >= renewals + 5; }));
    EXPECT_EQ(hold.status(), Status::ok);
    servers[1].command({"DEL", "job"});
    EXPECT_TRUE(eventually([&] { return hold.lost().stop_requested(); }));
}

TEST_F(QuorumLocks, AMajorityWhoseGrantsDoNotOverlapIsNone) {
    servers[1].freeze();
    servers[2].kill();
    Contender contender{rival(long_lease, 300ms), 0ms};
    ASSERT_TRUE(eventually([&] { return servers[0].info("expired_keys") != "0"; }));
    servers[1].thaw();
    EXPECT_FALSE(contender.result());
}

}  // namespace seckill::lock
