#include "harness.hpp"

namespace seckill::redis {
namespace {

bool talks_to(BlockingClient& client, const RedisServer& server) {
    const auto info = client.execute(Request{}.add_keyless("INFO", "server")).at(0);
    return !info.failed() && contains(info.text(), "tcp_port:" + std::to_string(server.port()) + "\r");
}

TEST(Sentinel, FindsTheMasterPastADeadAndAFrozenSentinel) {
    SentinelGroup group{{.replicas = 0, .sentinels = 3, .password = "data", .sentinel_password = "watch"}};
    group.sentinel(0).kill();
    group.sentinel(1).freeze();
    auto options = patient(group.url() + "/2?sentinel_password=watch");
    options.password = "data";
    BlockingClient client{options};
    EXPECT_EQ(run(client, "INCR", "n").integer(), 1);
    EXPECT_EQ(client.masters(), (std::vector<Address>{{"127.0.0.1", group.server(0).port()}}));
}

TEST(Sentinel, SaysWhyNoMasterIsFoundAndRecovers) {
    SentinelGroup group{{.replicas = 0}};
    BlockingClient misnamed{patient(group.url() + "x")};
    EXPECT_TRUE(fails(run(misnamed, "GET", "n"), Fault::not_sent, "no master named shopx"));
    EXPECT_THROW(misnamed.masters(), Exception);

    group.sentinel(0).kill();
    BlockingClient client{patient(group.url())};
    EXPECT_TRUE(fails(run(client, "GET", "n"), Fault::not_sent, "refused"));
    group.sentinel(0).restart();
    ASSERT_TRUE(eventually([&] { return !run(client, "GET", "n").failed(); }));

    group.sentinel(0).kill();
    group.server(0).restart();
    EXPECT_EQ(run(client, "INCR", "n").integer(), 1) << "a known master needs no sentinel";
}

TEST(Sentinel, RefusesAMasterThatIsAReplica) {
    SentinelGroup group{{.replicas = 0}};
    const support::Port nobody;
    group.server(0).command({"REPLICAOF", "127.0.0.1", nobody.text()});
    BlockingClient client{patient(group.url())};
    EXPECT_TRUE(fails(run(client, "GET", "n"), Fault::not_sent, "not a master"));
}

TEST(Sentinel, LeavesAFrozenMasterAsSoonAsItIsReplaced) {
    SentinelGroup group;
    Loop loop;
    Client client{loop.io.get_executor(), patient(group.url())};
    Listener listener{loop, patient(group.url())};
    listener.subscriber.subscribe("news");
    Pending(loop, client, command("GET", "n")).reply().check();
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 1; }));

    group.master().freeze();
    Pending stuck{loop, client, command("INCR", "n")};
    auto& promoted = group.fail_over();
    EXPECT_TRUE(fails(stuck.reply(), Fault::unconfirmed, "no longer a master"));
    EXPECT_EQ(Pending(loop, client, command("INCR", "n")).reply().integer(), 1);
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 2; }));
    EXPECT_EQ(promoted.command({"PUBLISH", "news", "1"}), "1");
}

TEST(Sentinel, BelievesTheSentinelThatSawTheFailoverWhileTheOldMasterStillAnswers) {
    SentinelGroup group;
    auto& old = group.master();
    // It watches the old master under the same name, and never hears of a change.
    RedisServer left_behind{{"--sentinel"}};
    old.command({"ACL", "SETUSER", "deaf", "on", ">pw", "+ping"});
    left_behind.command(
        {"SENTINEL", "MONITOR", SentinelGroup::name, "127.0.0.1", std::to_string(old.port()), "9"});
    left_behind.command({"SENTINEL", "SET", SentinelGroup::name, "auth-user", "deaf", "auth-pass", "pw"});

    const Proxy counter{left_behind.port()};
    auto options = patient(group.url());
    options.addresses.insert(options.addresses.begin(), {"127.0.0.1", counter.port()});
    BlockingClient client{options};
    ASSERT_TRUE(talks_to(client, old));
    auto& promoted = group.fail_over();
    ASSERT_TRUE(eventually([&] { return talks_to(client, promoted); }));

    group.sentinel(0).freeze();
    for (int answers = 0; answers < 2; ++answers) {
        const auto heard = counter.reply_bytes();
        ASSERT_TRUE(eventually([&] { return !talks_to(client, promoted) || counter.reply_bytes() > heard; }));
        EXPECT_TRUE(talks_to(client, promoted));
    }
}

TEST(Sentinel, AUserNeedsOnlyTheDocumentedRules) {
    SentinelGroup group{{.replicas = 0, .sentinel_password = "admin"}};
    auto& sentinel = group.sentinel(0);
    sentinel.command({"ACL", "SETUSER", "app", "on", ">pw", "+sentinel|get-master-addr-by-name",
                      "+sentinel|master", "+subscribe", "+unsubscribe", "&+switch-master"});
    group.master().command({"ACL", "SETUSER", "app", "on", ">pw", "~n", "+incr"});
    auto options = patient(group.url() + "?sentinel_user=app&sentinel_password=pw");
    options.user = "app";
    options.password = "pw";
    BlockingClient client{options};
    EXPECT_EQ(run(client, "INCR", "n").integer(), 1);
    EXPECT_TRUE(eventually([&] { return sentinel.info("pubsub_channels") == "1"; }));
}

}  // namespace
}  // namespace seckill::redis
