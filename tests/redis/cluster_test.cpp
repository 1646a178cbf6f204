#include <algorithm>

#include "harness.hpp"

namespace seckill::redis {
namespace {

/// A cluster takes seconds to form, so the tests that only move slots share one.
class Cluster : public testing::Test {
protected:
    static void SetUpTestSuite() { shared.emplace(); }
    static void TearDownTestSuite() { shared.reset(); }

    Cluster() {
        for (std::size_t i = 0; i < 3; ++i) {
            cluster.node(i).command({"FLUSHALL"});
            cluster.node(i).command({"SCRIPT", "FLUSH"});
            cluster.node(i).command({"CONFIG", "RESETSTAT"});
        }
    }

    static inline std::optional<RedisCluster> shared;
    RedisCluster& cluster = *shared;
    RedisServer& source = cluster.node(0);
    RedisServer& target = cluster.node(1);
    /// On `source`.
    std::string key = cluster.key_on(source);
    Options options = patient("redis+cluster://" + cluster.node(2).address());
    Loop loop;
};

TEST_F(Cluster, ComputesSlotsAsTheServerDoes) {
    for (const char* name : {"", "foo", "{}", "a{}b{c}", "a{b}c{d}", "a{{b}}", "}a{", "{a", "秒杀:{10}"}) {
        EXPECT_EQ(std::to_string(slot_of(name)), source.command({"CLUSTER", "KEYSLOT", name})) << name;
    }
}

TEST_F(Cluster, SpreadsAPipelineOverTheMastersWithoutRedirection) {
    BlockingClient client{options};
    Request request;
    for (int i = 0; i < 300; ++i) request.add("INCRBY", "key" + std::to_string(i), i);
    const auto replies = client.execute(request.add_keyless("PING"));
    for (int i = 0; i < 300; ++i) EXPECT_EQ(replies[i].integer(), i);
    EXPECT_EQ(replies.back().text(), "PONG");
    EXPECT_EQ(client.masters().size(), 3U);
    for (std::size_t i = 0; i < 3; ++i) EXPECT_EQ(cluster.node(i).info("errorstat_MOVED"), "");
}

TEST_F(Cluster, TheWrongKindOfUrlIsExplained) {
    BlockingClient single{patient(target.url())};
    EXPECT_TRUE(fails(run(single, "GET", key), Fault::not_sent, "redis+cluster://"));
    const RedisServer alone;
    BlockingClient clustered{patient("redis+cluster://" + alone.address())};
    EXPECT_TRUE(fails(run(clustered, "GET", key), Fault::not_sent, "cluster support disabled"));
}

TEST_F(Cluster, FollowsASlotThroughEveryStepOfItsMove) {
    const Script script{"return redis.call('INCR', KEYS[1])"};
    const std::string sibling = "{" + key + "}sibling";
    BlockingClient client{options};
    client.execute(Request{}.add("SET", key, 0).add("SET", sibling, 0));

    cluster.begin_move(key, target);
    cluster.move_key(key, target);
    const auto asked = client.execute(Request{}.call(script, {key}).call(script, {key}).add("INCR", sibling));
    EXPECT_EQ(asked[0].integer() + asked[1].integer(), 1 + 2);
    EXPECT_EQ(asked[2].integer(), 1);
    EXPECT_EQ(target.calls("eval"), 1);
    EXPECT_TRUE(fails(run(client, "MGET", key, sibling), Fault::not_sent, "TRYAGAIN"));

    cluster.finish_move(key, target);
    EXPECT_EQ(run(client, "MGET", key, sibling).array().at(0).integer(), 2);
}

TEST_F(Cluster, ACommandThatMeetsAMoveRunsOnceAtTheNewOwner) {
    Client client{loop.io.get_executor(), options};
    Pending(loop, client, command("INCR", key)).reply().check();
    cluster.move_slot(key, target);
    EXPECT_EQ(Pending(loop, client, command("INCR", key)).reply().integer(), 2);
    EXPECT_EQ(source.info("errorstat_MOVED"), "count=1");
}

TEST_F(Cluster, AFrozenMasterHoldsUpNoOther) {
    Client client{loop.io.get_executor(), patient(cluster.url())};
    const std::string elsewhere = cluster.key_on(target);
    source.freeze();
    Pending stuck{loop, client, command("INCR", key)};
    const auto reply = Pending(loop, client, command("INCR", elsewhere)).reply();
    EXPECT_FALSE(stuck.done());
    source.thaw();
    EXPECT_EQ(reply.integer(), 1);
    EXPECT_EQ(stuck.reply().integer(), 1);
}

TEST_F(Cluster, ASubscriberHearsBothKindsOfMessageAndFollowsItsSlot) {
    Listener listener{loop, options};
    listener.subscriber.subscribe(key);
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 1; }));
    source.command({"SPUBLISH", key, "sharded"});
    target.command({"PUBLISH", key, "plain"});
    ASSERT_TRUE(loop.until([&] { return listener.messages.size() == 2; }));

    cluster.move_slot(key, target);
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 2; }));
    source.command({"PUBLISH", key, "plain again"});
    ASSERT_TRUE(loop.until([&] { return listener.messages.size() == 3; }));
    target.command({"SPUBLISH", key, "moved"});
    ASSERT_TRUE(loop.until([&] { return listener.messages.size() == 4; }));
    EXPECT_EQ(listener.messages,
              (Texts{key + ":sharded", key + ":plain", key + ":plain again", key + ":moved"}));

    listener.subscriber.unsubscribe(key);
    EXPECT_TRUE(loop.until([&] { return target.command({"PUBSUB", "SHARDCHANNELS"}).empty(); }));
}

TEST_F(Cluster, ClosingLeavesNoWork) {
    Client client{loop.io.get_executor(), options};
    Listener listener{loop, options};
    listener.subscriber.subscribe(key);
    Pending(loop, client, command("GET", key)).reply().check();
    client.close();
    listener.subscriber.close();
    EXPECT_TRUE(loop.drains());
}

TEST(ReplicatedCluster, ConfirmsOnANewMasterThatServesNoSlotYet) {
    RedisCluster cluster{{.masters = 2, .empty_masters = 1, .replicas = 2}};
    BlockingClient client{patient(cluster.url())};
    cluster.begin_move("key", cluster.node(1));
    EXPECT_TRUE(client.replicated(run(client, "INCR", "key").origin(), {1, support::patience}));
    EXPECT_EQ(cluster.node(1).calls("wait"), 1);

    cluster.finish_move("key", cluster.node(1));
    EXPECT_EQ(run(client, "INCR", "key").integer(), 2);
    EXPECT_EQ(client.masters().size(), 2U);
}

TEST(ReplicatedCluster, ConfirmsOnTheKeysOwnMasterAndFollowsFailovers) {
    RedisCluster cluster{{.masters = 2, .replicas = 2}};
    const std::string first = cluster.key_on(cluster.node(0));
    const std::string second = cluster.key_on(cluster.node(1));
    const Replication surely{1, support::patience};
    BlockingClient client{patient("redis+cluster://" + cluster.node(0).address())};

    ASSERT_TRUE(client.replicated(run(client, "INCR", second).origin(), surely));
    cluster.node(3).freeze();
    EXPECT_FALSE(client.replicated(run(client, "INCR", second).origin(), {1, milliseconds{50}}));
    EXPECT_TRUE(client.replicated(run(client, "INCR", first).origin(), surely));
    cluster.node(3).thaw();

    // The slot of the barrier's own key starts to move.
    const std::string barrier = cluster.key_on(cluster.node(0), "seckill:barrier:");
    cluster.begin_move(barrier, cluster.node(1));
    EXPECT_TRUE(client.replicated(run(client, "INCR", first).origin(), surely));
    EXPECT_EQ(cluster.node(0).info("errorstat_ASK"), "count=1");
    cluster.finish_move(barrier, cluster.node(1));

    // The only node in the URL dies.
    cluster.node(0).kill();
    EXPECT_TRUE(fails(run(client, "INCR", first), Fault::not_sent, "refused"));
    EXPECT_EQ(run(client, "INCR", second).integer(), 3);
    cluster.promote(cluster.node(2));
    ASSERT_TRUE(eventually([&] { return !run(client, "INCR", first).failed(); }));
    EXPECT_EQ(cluster.node(2).command({"GET", first}), "3");

    // A command that waits for a frozen master goes to its successor instead.
    Loop loop;
    Client newcomer{loop.io.get_executor(), patient(cluster.url())};
    Listener listener{loop, patient(cluster.url())};
    listener.subscriber.subscribe(second);
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 1; }));
    ASSERT_TRUE(client.replicated(run(client, "GET", second).origin(), surely));
    cluster.node(1).freeze();
    Pending waiting{loop, newcomer, command("INCR", second)};
    Pending(loop, newcomer, command("GET", first)).reply().check();
    cluster.promote(cluster.node(3));
    EXPECT_EQ(waiting.reply().integer(), 4);
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 2; }));
    EXPECT_EQ(cluster.node(3).command({"SPUBLISH", second, "hello"}), "1");

    cluster.node(2).command({"CLUSTER", "DELSLOTS", std::to_string(slot_of(first))});
    EXPECT_TRUE(
        fails(Pending(loop, newcomer, command("INCR", first)).reply(), Fault::not_sent, "CLUSTERDOWN"));
}

}  // namespace
}  // namespace seckill::redis
