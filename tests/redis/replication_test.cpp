#include <algorithm>

#include "harness.hpp"

namespace seckill::redis {
namespace {

class Replicated : public testing::Test {
protected:
    Replicated() { replica.replicate(master); }

    static constexpr Replication surely{1, support::patience};
    static constexpr Replication briefly{1, milliseconds{50}};

    RedisServer master;
    RedisServer replica;
    Options options = patient(master.url());
};

TEST_F(Replicated, ConfirmsWhatTheReplicaHasAndLeavesNoKey) {
    BlockingClient client{options};
    const auto origin = run(client, "SET", "a", 1).origin();
    EXPECT_TRUE(client.replicated(origin, surely));
    EXPECT_EQ(replica.command({"KEYS", "*"}), "a");
    EXPECT_FALSE(client.replicated(origin, {2, milliseconds{0}}));
}

TEST_F(Replicated, CoversWhatAnotherConnectionWroteAndThisOneOnlyRead) {
    BlockingClient client{options};
    ASSERT_TRUE(client.replicated(run(client, "GET", "a").origin(), surely));
    replica.freeze();
    master.command({"SET", "a", "1"});
    const auto origin = run(client, "GET", "a").origin();
    EXPECT_FALSE(client.replicated(origin, briefly));
    replica.thaw();
    EXPECT_TRUE(client.replicated(origin, surely));
}

TEST_F(Replicated, WorksAtMaxmemory) {
    BlockingClient client{options};
    master.command({"CONFIG", "SET", "maxmemory", "1"});
    const auto refused = run(client, "SET", "a", 1);
    ASSERT_TRUE(fails(refused, Fault::server, "OOM"));
    EXPECT_TRUE(client.replicated(refused.origin(), surely));
}

TEST_F(Replicated, NoConnectionVouchesForAnother) {
    BlockingClient client{options};
    const auto origin = run(client, "SET", "a", 1).origin();
    master.command({"CLIENT", "KILL", "TYPE", "normal"});
    ASSERT_TRUE(eventually([&] { return !run(client, "GET", "a").failed(); }));
    EXPECT_FALSE(client.replicated(origin, surely));
    EXPECT_FALSE(client.replicated(Origin::none, surely));
    EXPECT_TRUE(client.replicated(origin, {.replicas = 0}));
}

TEST_F(Replicated, AWriteThatIsRefusedConfirmsNothing) {
    master.command({"ACL", "SETUSER", "narrow", "on", ">pw", "~a", "+get", "+eval", "+set", "+del", "+wait"});
    options.user = "narrow";
    options.password = "pw";
    BlockingClient client{options};
    const auto origin = run(client, "GET", "a").origin();
    EXPECT_FALSE(client.replicated(origin, surely));
    master.command({"ACL", "SETUSER", "narrow", "~seckill:barrier:*"});
    EXPECT_TRUE(client.replicated(origin, surely));
}

TEST_F(Replicated, ConcurrentConfirmationsShareOneWait) {
    Loop loop;
    Client client{loop.io.get_executor(), options};
    const auto origin = Pending(loop, client, command("SET", "a", 1)).reply().origin();
    int confirmed = 0;
    for (int i = 0; i < 100; ++i) client.confirm(origin, surely, [&](bool yes) { confirmed += yes ? 1 : 0; });
    ASSERT_TRUE(loop.until([&] { return confirmed == 100; }));
    EXPECT_EQ(master.calls("wait"), 1);
}

TEST_F(Replicated, ALaterWriteDoesNotShareAnEarlierWait) {
    Loop loop;
    Client client{loop.io.get_executor(), options};
    const auto origin = Pending(loop, client, command("SET", "a", 1)).reply().origin();
    std::vector<int> waits;
    const auto note = [&](bool) { waits.push_back(master.calls("wait")); };
    client.confirm(origin, surely, note);
    client.send(command("SET", "a", 2), [&](const Replies&) { client.confirm(origin, surely, note); });
    ASSERT_TRUE(loop.until([&] { return waits.size() == 2; }));
    EXPECT_EQ(waits, (std::vector{1, 2}));
}

TEST_F(Replicated, CommandsBehindAWaitAreGivenItsTime) {
    options.reply_timeout = milliseconds{700};
    Loop loop;
    Client client{loop.io.get_executor(), options};
    const auto origin = Pending(loop, client, command("SET", "a", 1)).reply().origin();
    replica.freeze();
    std::optional<bool> confirmed;
    client.confirm(origin, {1, milliseconds{1100}}, [&](bool yes) { confirmed = yes; });
    EXPECT_EQ(Pending(loop, client, command("GET", "a")).reply().integer(), 1);
    EXPECT_EQ(confirmed, false);
}

}  // namespace
}  // namespace seckill::redis
