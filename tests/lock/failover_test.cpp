#include "fixture.hpp"
#include "support/redis_groups.hpp"

namespace seckill::lock {
namespace {

ClientOptions requiring(int replicas, std::chrono::milliseconds timeout,
                        std::chrono::milliseconds lease = 10min) {
    return {.watchdog_lease = lease,
            .replication = {.replicas = replicas, .timeout = timeout},
            .outage_limit = patience};
}

/// Fair waiters, leased permits and a latch, all in the slot of `tag`, through the death of their master.
/// `fail_over` kills it and returns its successor. One replica confirms each write, before and after.
template <typename FailOver>
void expect_the_new_master_to_carry_on(const std::string& url, support::RedisServer& master,
                                       const std::string& tag, FailOver fail_over) {
    Client client{at(url, 5s), requiring(1, 10s)};
    const FairMutex mutex{client, "job{" + tag + '}', {.waiter_lease = 10min}};
    const LeasedSemaphore seats{client, "seats{" + tag + '}', 1};
    const Latch gate{client, "gate{" + tag + '}'};
    const auto queued = [&](support::RedisServer& server, const char* count) {
        return eventually(
            [&] { return server.command({"LLEN", "redisson_lock_queue:job{" + tag + '}'}) == count; });
    };

    Hold turn = mutex.acquire();
    Hold seat = seats.acquire();
    Contender first{mutex};
    ASSERT_TRUE(queued(master, "1"));
    Contender second{mutex};
    ASSERT_TRUE(queued(master, "2"));
    Contender seat_waiter{seats};
    ASSERT_TRUE(gate.try_set_count(2));
    ASSERT_EQ(gate.count_down(), Status::ok);
    auto passed = std::async(std::launch::async, [&] { return gate.wait({.wait = 2 * patience}); });

    support::RedisServer& promoted = fail_over();
    ASSERT_TRUE(asleep_on(promoted, "redisson_sc:seats{" + tag + '}'));
    // Each of the client's connections finds the new master by itself, so a second count could still fail.
    std::int64_t count = 0;
    ASSERT_TRUE(eventually([&] { return thrown_by([&] { count = gate.count(); }) == Status::ok; }));
    EXPECT_EQ(count, 1);
    EXPECT_TRUE(queued(promoted, "2"));
    EXPECT_FALSE(first.finished() || seat_waiter.finished());

    EXPECT_NE(turn.release(), Status::lost);
    turn = first.result();
    EXPECT_TRUE(turn) << turn.reason();
    EXPECT_FALSE(second.finished());
    turn.release();
    EXPECT_EQ(second.result().status(), Status::ok);
    EXPECT_NE(seat.release(), Status::lost);
    EXPECT_EQ(seat_waiter.result().status(), Status::ok);
    EXPECT_EQ(passed.wait_for(0s), std::future_status::timeout);
    EXPECT_EQ(gate.count_down(), Status::ok);
    EXPECT_EQ(passed.get(), Status::ok);
}

}  // namespace

using Replicas = TwoClients;

TEST_F(Replicas, AGrantThatTooFewConfirmIsUndone) {
    support::RedisServer first;
    support::RedisServer second;
    first.replicate(server);
    second.replicate(server);
    server.command({"SET", "seats", "3"});
    {
        Client client{at(server.url()), requiring(2, 10s)};
        const Hold hold = Mutex{client, "job"}.acquire();
        EXPECT_EQ(first.command({"EXISTS", "job"}), "1");
        EXPECT_EQ(second.command({"EXISTS", "job"}), "1");
    }

    second.freeze();
    for (const std::size_t direct_connections : {0, 1}) {
        ClientOptions options = requiring(2, 50ms);
        options.direct_connections = direct_connections;
        Client client{at(server.url()), options};
        EXPECT_EQ(Mutex(client, "job").acquire().status(), Status::not_replicated);
        EXPECT_EQ(SharedMutex(client, "job").reader().acquire().status(), Status::not_replicated);
        EXPECT_EQ(FairMutex(client, "job").acquire().status(), Status::not_replicated);
        EXPECT_EQ(LeasedSemaphore(client, "job", 2).acquire().status(), Status::not_replicated);
        EXPECT_FALSE(exists("job"));
        const Latch gate{client, "gate"};
        EXPECT_EQ(thrown_by([&] { gate.try_set_count(1); }), Status::not_replicated);
        EXPECT_EQ(gate.count_down(), Status::not_replicated);
        EXPECT_EQ(thrown_by([&] { return gate.wait(); }), Status::not_replicated);
        EXPECT_EQ(thrown_by([&] { Semaphore(client, "seats").acquire(); }), Status::not_replicated);
        EXPECT_EQ(server.command({"GET", "seats"}), "3");
    }
}

TEST_F(Replicas, ARenewalThatIsNotConfirmedDoesNotCount) {
    support::RedisServer replica;
    replica.replicate(server);
    Client client{at(server.url()), requiring(1, 700ms, 2s)};
    const Hold hold = Mutex{client, "job"}.acquire();
    ASSERT_TRUE(renewed("job", 1));
    replica.freeze();
    EXPECT_TRUE(eventually([&] { return hold.lost().stop_requested(); }));
}

TEST_F(Replicas, ByDefaultAGrantWaitsForThoseThatExistAndAHoldOutlastsTheFirst) {
    const Hold early = Mutex{ours, "early"}.acquire();
    EXPECT_EQ(server.calls("wait"), 0);
    const std::string history = server.info("master_replid");
    const std::string expiry = server.command({"PEXPIRETIME", "early"});
    support::RedisServer replica;
    replica.replicate(server);
    ASSERT_NE(server.info("master_replid"), history);
    ASSERT_TRUE(eventually([&] { return server.command({"PEXPIRETIME", "early"}) != expiry; }));

    replica.freeze();
    Client client{at(server.url()), {.outage_limit = 1ms}};
    const int refused_before = server.calls("hdel");
    Contender contender{Mutex{client, "job"}};
    ASSERT_TRUE(eventually([&] { return server.calls("hdel") > refused_before; }));  // A grant was undone.
    EXPECT_FALSE(contender.finished());
    replica.kill();
    EXPECT_EQ(contender.result().status(), Status::ok);
    EXPECT_EQ(early.status(), Status::ok);
}

TEST_F(Replicas, WithoutInfoTheDefaultIsRefusedAndANumberWorks) {
    server.command({"ACL", "SETUSER", "default", "-info"});
    for (const std::size_t direct_connections : {0, 1}) {
        Client client{at(server.url()), {.direct_connections = direct_connections}};
        const Hold refused = Mutex{client, "job"}.acquire();
        EXPECT_EQ(refused.status(), Status::refused);
        for (const char* part : {"NOPERM", "allow INFO", "give a number"}) {
            EXPECT_NE(refused.reason().find(part), std::string::npos) << refused.reason();
        }
        EXPECT_FALSE(exists("job"));
    }
    Client told{at(server.url()), requiring(0, 1s)};
    EXPECT_EQ(Mutex(told, "job").acquire().status(), Status::ok);
}

TEST(Sentinel, APlannedFailoverGivesNeitherTwoHoldersNorOneFenceTwice) {
    support::SentinelGroup group;
    support::RedisServer& old_master = group.master();
    support::Proxy to_sentinel{group.sentinel(0).port()};
    Client late{
        redis::parse_url("redis+sentinel://127.0.0.1:" + std::to_string(to_sentinel.port()) + "/shop")};
    Client informed{redis::parse_url(group.url())};
    const std::int64_t first_fence = Mutex{late, "job"}.acquire().fence();
    ASSERT_GT(first_fence, 0);

    // For a while the old master still takes writes, and one client has not heard of the new one.
    to_sentinel.hold_replies();
    group.fail_over();
    group.sentinel(0).freeze();
    const Hold on_old_master = Mutex{late, "job"}.acquire(one_try);
    ASSERT_GT(std::stoll(old_master.command({"GET", "redisson_lock_token:{job}"})), first_fence);
    EXPECT_EQ(on_old_master.status(), Status::not_replicated);

    group.sentinel(0).thaw();
    const Hold on_new_master = Mutex{informed, "job"}.acquire({.wait = patience});
    EXPECT_GT(on_new_master.fence(), first_fence) << on_new_master.reason();
    EXPECT_EQ(old_master.command({"EXISTS", "job"}), "1");  // It has become the replica that confirms.
}

TEST(Sentinel, AHoldAndAWaiterSurviveTheMastersDeath) {
    support::SentinelGroup group{{.replicas = 2}};
    Client ours{at(group.url(), 5s), requiring(2, 4s)};
    Client theirs{at(group.url(), 5s), requiring(1, 4s)};
    Hold hold = Mutex{ours, "job"}.acquire();
    ASSERT_TRUE(hold) << hold.reason();
    const std::int64_t fence = hold.fence();
    Client waiting{at(group.url(), 5s), requiring(0, 4s)};
    Contender waiter{Mutex{waiting, "job"}};
    ASSERT_TRUE(asleep_on(group.master(), job_channel));

    group.master().kill();
    support::RedisServer& promoted = group.fail_over();
    ASSERT_TRUE(asleep_on(promoted, job_channel));
    EXPECT_EQ(Mutex(theirs, "job").acquire(one_try).status(), Status::timed_out);
    EXPECT_NE(hold.release(), Status::lost);
    EXPECT_GT(waiter.result().fence(), fence);
}

TEST(Sentinel, AQueueLeasedPermitsAndALatchSurviveTheMastersDeath) {
    support::SentinelGroup group{{.replicas = 2}};
    expect_the_new_master_to_carry_on(group.url(), group.master(), "tag", [&]() -> support::RedisServer& {
        for (const std::size_t replica : {1, 2}) {  // Either may be promoted, so both must be up to date.
            EXPECT_TRUE(
                eventually([&] { return group.server(replica).command({"GET", "gate{tag}"}) == "1"; }));
        }
        group.master().kill();
        return group.fail_over();
    });
}

TEST(Sentinel, RenewalsFollowTheMasterAndRevealALockThatTheFailoverLost) {
    support::SentinelGroup group;
    Client client{at(group.url(), 5s), requiring(0, 1s, 9s)};
    const Hold kept = Mutex{client, "kept"}.acquire();
    const Hold dropped = Mutex{client, "dropped"}.acquire();
    support::RedisServer& replica = group.server(1);
    ASSERT_TRUE(eventually([&] { return replica.command({"EXISTS", "kept", "dropped"}) == "2"; }));
    replica.command({"CONFIG", "SET", "replica-read-only", "no"});
    replica.command({"DEL", "dropped"});  // As if the grant had never reached it.

    group.master().kill();
    const std::string expiry = replica.command({"PEXPIRETIME", "kept"});
    group.fail_over();
    EXPECT_TRUE(eventually([&] { return dropped.lost().stop_requested(); }));
    EXPECT_TRUE(eventually([&] { return replica.command({"PEXPIRETIME", "kept"}) > expiry; }));
    EXPECT_EQ(kept.status(), Status::ok);
}

TEST(Cluster, ServesEveryKindOnEveryMasterAndThroughAResharding) {
    support::RedisCluster cluster;
    Client ours{at(cluster.url()), {.watchdog_lease = 3s}};
    Client theirs{at(cluster.url()), long_lease};
    for (const char* name : {"a{b", "a}b", "a{}b"}) {
        EXPECT_EQ(thrown_by([&] { return Mutex(ours, name); }), Status::invalid_name) << name;
    }

    std::vector<Hold> holds;
    for (std::size_t i = 0; i < 3; ++i) {
        const auto name = [&](const char* prefix) { return cluster.key_on(cluster.node(i), prefix); };
        const Semaphore seats{ours, name("seats")};
        EXPECT_TRUE(seats.try_set_permits(1));
        const SharedMutex book{ours, "book{" + name("tag") + '}'};
        holds.push_back(book.reader().acquire());
        holds.push_back(
            MultiLock{{Mutex{ours, name("mutex")}, SharedMutex{ours, name("write")}.writer(),
                       SimpleLock{ours, name("simple"), 10min, ""}, book.reader(), seats.permits(),
                       FairMutex{ours, name("fair")}, LeasedSemaphore{ours, name("leased"), 2}}}
                .acquire());
    }

    Hold moving = Mutex{ours, "job"}.acquire();
    support::RedisServer& target = cluster.node(&cluster.owner("job") == &cluster.node(0) ? 1 : 0);
    cluster.move_slot("job", target);
    const std::string expiry = target.command({"PEXPIRETIME", "job"});
    EXPECT_TRUE(eventually([&] { return target.command({"PEXPIRETIME", "job"}) > expiry; }));
    EXPECT_FALSE(Mutex(theirs, "job").try_lock());
    EXPECT_EQ(moving.release(), Status::ok);
    for (Hold& hold : holds) EXPECT_EQ(hold.release(), Status::ok) << hold.reason();
}

TEST(Cluster, SpeaksAndHearsBothKindsOfMessage) {
    support::RedisCluster cluster;
    support::RedisServer& owner = cluster.owner("job");
    Client client{at(cluster.url()), long_lease};
    for (const char* publish : {"PUBLISH", "SPUBLISH"}) {
        owner.command({"HSET", "job", "java", "1"});
        Contender waiter{Mutex{client, "job"}};
        ASSERT_TRUE(asleep_on(owner, job_channel));
        owner.command({"DEL", "job"});
        owner.command({publish, job_channel, "0"});
        Hold hold = waiter.result();

        owner.command({"CONFIG", "RESETSTAT"});
        EXPECT_EQ(hold.release(), Status::ok);
        EXPECT_EQ(owner.calls("publish"), 1);
        EXPECT_EQ(owner.calls("spublish"), 1);
    }
}

TEST(Cluster, AConfirmedHoldAndAWaiterSurviveAFailover) {
    support::RedisCluster cluster{{.replicas = 1}};
    support::RedisServer& replica = cluster.node(3);
    Client ours{at(cluster.url(), 5s), requiring(1, 4s)};
    Client theirs{at(cluster.url(), 5s), requiring(0, 4s)};
    Client hasty{at(cluster.url()), requiring(1, 50ms)};
    EXPECT_EQ(Mutex(hasty, cluster.key_on(cluster.node(1))).acquire().status(), Status::not_replicated);

    const std::string name = cluster.key_on(cluster.node(0));
    const std::string channel = "redisson_lock__channel:{" + name + '}';
    Hold hold = Mutex{ours, name}.acquire();
    ASSERT_TRUE(hold) << hold.reason();
    Contender waiter{Mutex{theirs, name}};
    ASSERT_TRUE(asleep_on(cluster.node(0), channel));

    const Hold dropped = Mutex{theirs, "dropped{" + name + '}', {.lease = 10min}}.acquire();
    const Hold elsewhere = Mutex{theirs, cluster.key_on(cluster.node(1)), {.lease = 10min}}.acquire();
    cluster.node(0).command({"DEL", "dropped{" + name + '}'});  // As if the replica had missed the grant.
    ASSERT_TRUE(Mutex(ours, "confirmed{" + name + '}').acquire());

    const std::int64_t fence = hold.fence();
    cluster.node(0).kill();
    cluster.promote(replica);
    ASSERT_TRUE(asleep_on(replica, channel));
    EXPECT_TRUE(eventually([&] { return dropped.lost().stop_requested(); }));
    EXPECT_EQ(elsewhere.status(), Status::ok);
    EXPECT_FALSE(waiter.finished());
    EXPECT_NE(hold.release(), Status::lost);
    EXPECT_GT(waiter.result().fence(), fence);
}

TEST(Cluster, AQueueLeasedPermitsAndALatchSurviveAFailover) {
    support::RedisCluster cluster{{.replicas = 1}};
    support::RedisServer& master = cluster.node(0);
    support::RedisServer& replica = cluster.node(3);
    expect_the_new_master_to_carry_on(cluster.url(), master, cluster.key_on(master),
                                      [&]() -> support::RedisServer& {
                                          master.kill();
                                          cluster.promote(replica);
                                          master.restart();  // It becomes the replica that confirms.
                                          return replica;
                                      });
}

}  // namespace seckill::lock
