#include "harness.hpp"

namespace seckill::redis {
namespace {

Options curious(const std::string& url) {
    Options options = patient(url);
    options.curiosity = Curiosity::durability;
    return options;
}

/// Of the master that has `key`; empty while that does not answer.
ServerFacts facts_of(BlockingClient& client, const std::string& key = "a") {
    const auto* const facts = client.facts(run(client, "EXISTS", key).origin());
    return facts != nullptr ? *facts : ServerFacts{};
}

Reply echoed_history(BlockingClient& client, const std::string& key = "a") {
    static const Script echo{"return ARGV[2]"};
    return client.execute(Request{}.call(echo, {key}, "before", ServerHistory{}, "after")).at(0);
}

TEST(ServerFacts, FollowTheSettings) {
    RedisServer server;
    BlockingClient client{curious(server.url())};
    const auto persistence_becomes = [&](Persistence wanted) {
        return eventually([&] { return facts_of(client).persistence == wanted; });
    };
    EXPECT_EQ(facts_of(client).persistence, Persistence::unsynced);

    server.command({"CONFIG", "SET", "appendonly", "yes", "appendfsync", "always"});
    EXPECT_TRUE(persistence_becomes(Persistence::syncs_every_write));
    server.command({"CONFIG", "SET", "no-appendfsync-on-rewrite", "yes"});
    EXPECT_TRUE(persistence_becomes(Persistence::unsynced));
    server.command({"ACL", "SETUSER", "default", "-config|get"});
    EXPECT_TRUE(persistence_becomes(Persistence::unknown));

    server.command({"CONFIG", "SET", "maxmemory-policy", "allkeys-lru"});
    EXPECT_FALSE(client.survey().at(0).evicts);
    server.command({"CONFIG", "SET", "maxmemory", "1gb"});
    EXPECT_TRUE(eventually([&] { return facts_of(client).evicts; }));
}

TEST(ServerFacts, AFileThatIsStillBeingWrittenForTheFirstTimeKeepsNothing) {
    RedisServer server{{"--appendfsync", "always", "--rdb-key-save-delay", "60000000"}};
    server.command({"SET", "a", "1"});
    server.command({"CONFIG", "SET", "appendonly", "yes"});
    ASSERT_EQ(server.info("aof_rewrite_in_progress"), "1");
    BlockingClient client{curious(server.url())};
    EXPECT_EQ(facts_of(client).persistence, Persistence::unsynced);
    server.command({"CONFIG", "SET", "appendonly", "no"});  // That ends the child process.
}

TEST(ServerFacts, AScriptIsGivenTheHistoryOfItsServer) {
    RedisServer server;
    BlockingClient client{curious(server.url())};
    const auto first = echoed_history(client).text();
    EXPECT_EQ(first, server.info("master_replid"));
    server.restart();
    EXPECT_EQ(echoed_history(client).text(), server.info("master_replid"));
    EXPECT_NE(server.info("master_replid"), first);
}

TEST(ServerFacts, AReplicaDoesNotShareItsMastersHistory) {
    RedisServer master;
    RedisServer replica;
    replica.replicate(master);
    BlockingClient client{curious(replica.url())};
    EXPECT_EQ(echoed_history(client).text(), std::string(ServerHistory::size, '-'));
    replica.command({"REPLICAOF", "NO", "ONE"});
    EXPECT_TRUE(eventually([&] { return echoed_history(client).text() == replica.info("master_replid"); }));
}

TEST(ServerFacts, NoCommandRunsWithAHistoryThatIsUnknown) {
    RedisServer server;
    BlockingClient incurious{patient(server.url())};
    EXPECT_TRUE(fails(echoed_history(incurious), Fault::not_sent, "does not ask"));
    server.command({"ACL", "SETUSER", "default", "-info"});
    BlockingClient client{curious(server.url())};
    EXPECT_TRUE(fails(echoed_history(client), Fault::not_sent, "refuses INFO: NOPERM"));
    EXPECT_FALSE(client.replicated(run(client, "SET", "a", 1).origin(), {.replicas = auto_replicas}));
}

TEST(ServerFacts, SentinelStillCountsAReplicaThatTheMasterHasLost) {
    SentinelGroup group;
    BlockingClient client{curious(group.url())};
    const auto is_replicated = [&](milliseconds timeout) {
        return client.replicated(run(client, "SET", "a", 1).origin(), {auto_replicas, timeout});
    };
    EXPECT_TRUE(is_replicated(support::patience));

    group.server(1).kill();
    ASSERT_TRUE(eventually([&] { return facts_of(client).replicas_connected == 0; }));
    EXPECT_EQ(facts_of(client).replicas_alive, 1);
    EXPECT_FALSE(is_replicated(milliseconds{20}));

    group.sentinel(0).command({"SENTINEL", "SET", SentinelGroup::name, "down-after-milliseconds", "500"});
    EXPECT_TRUE(eventually([&] { return facts_of(client).replicas_alive == 0; }));
    EXPECT_EQ(facts_of(client).replicas_listed, 1);
    EXPECT_TRUE(eventually([&] { return is_replicated(milliseconds{20}); }));
}

TEST(ServerFacts, EachMasterOfAClusterHasItsOwn) {
    RedisCluster cluster{{.replicas = 1}};
    BlockingClient client{curious(cluster.url())};
    const auto masters = client.survey();
    ASSERT_EQ(masters.size(), 3U);
    for (std::size_t at = 0; at < masters.size(); ++at) {
        EXPECT_EQ(masters[at].replicas_listed, at == 0 ? 1 : 0);
        EXPECT_EQ(echoed_history(client, cluster.key_on(cluster.node(at))).text(),
                  cluster.node(at).info("master_replid"));
    }

    const auto key = cluster.key_on(cluster.node(0));
    cluster.node(3).kill();
    ASSERT_TRUE(eventually([&] { return facts_of(client, key).replicas_connected == 0; }));
    EXPECT_EQ(facts_of(client, key).promotable_replicas(), 1);
    cluster.node(1).kill();
    EXPECT_TRUE(client.survey().empty());
}

}  // namespace
}  // namespace seckill::redis
