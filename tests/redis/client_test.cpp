#include <fcntl.h>
#include <sys/socket.h>

#include <algorithm>
#include <thread>

#include <boost/asio/co_spawn.hpp>

#include "harness.hpp"

namespace seckill::redis {
namespace {

class OneServer : public testing::Test {
protected:
    /// Leaves `client` connected and idle.
    void connect(Client& client) { Pending(loop, client, command("GET", "nothing")).reply().check(); }

    RedisServer server;
    Proxy proxy{server.port()};
    Options options = patient(proxy.url());
    Loop loop;
};

TEST_F(OneServer, AnswersAPipelineInOrderWithEachCommandsOwnError) {
    BlockingClient client{patient(server.url() + "/3")};
    const auto replies = client.execute(Request{}
                                            .add("SET", "a", 41)
                                            .add("INCR", "a")
                                            .add("LPUSH", "a", 1)
                                            .add("MGET", "a", "b")
                                            .add_keyless("PING"));
    ASSERT_EQ(replies.size(), 5U);
    EXPECT_EQ(replies[1].integer(), 42);
    EXPECT_TRUE(fails(replies[2], Fault::server, "WRONGTYPE"));
    EXPECT_TRUE(replies[3].array().at(1).is_nil());
    EXPECT_EQ(replies[4].text(), "PONG");
    EXPECT_TRUE(server.info("db3").starts_with("keys=1"));
    EXPECT_TRUE(client.execute({}).empty());
}

TEST_F(OneServer, CarriesValuesLargerThanEveryBuffer) {
    std::string value(8 << 20, '\0');
    for (std::size_t i = 0; i < value.size(); i += 251) value[i] = static_cast<char>(i);
    BlockingClient client{patient(server.url())};
    EXPECT_TRUE(client.execute(Request{}.add("SET", "a", value).add("GET", "a")).at(1).text() == value);
}

boost::asio::awaitable<std::int64_t> count_twice(Client& client) {
    co_await client.execute(command("INCR", "n"));
    const auto replies = co_await client.execute(command("INCR", "n"));
    const bool beyond_the_master = co_await client.replicated(replies.at(0).origin(), {1, milliseconds{1}});
    co_return beyond_the_master ? -1 : replies.at(0).integer();
}

TEST_F(OneServer, ResumesACoroutine) {
    Client client{loop.io.get_executor(), options};
    std::optional<std::int64_t> count;
    boost::asio::co_spawn(loop.io, count_twice(client),
                          [&](const std::exception_ptr&, std::int64_t n) { count = n; });
    ASSERT_TRUE(loop.until([&] { return count.has_value(); }));
    EXPECT_EQ(*count, 2);
}

TEST_F(OneServer, WritesWithoutATurnOfTheLoop) {
    Client client{loop.io.get_executor(), options};
    connect(client);
    Pending pending{loop, client, command("SET", "a", 1)};
    EXPECT_TRUE(eventually([&] { return server.command({"GET", "a"}) == "1"; }));
    EXPECT_EQ(pending.reply().text(), "OK");
}

TEST_F(OneServer, SendsAForgottenScriptOnceForAWholePipeline) {
    const Script script{"return redis.call('INCR', KEYS[1])"};
    Request request;
    for (int i = 0; i < 1000; ++i) request.call(script, {"n"});
    BlockingClient client{options};
    for (int round = 1; round <= 2; ++round) {
        const auto replies = client.execute(request);
        EXPECT_EQ(replies.back().integer(), 1000 * round);
        EXPECT_EQ(server.calls("eval"), round);
        server.command({"SCRIPT", "FLUSH"});
    }
}

TEST_F(OneServer, ReportsAScriptThatDoesNotCompileToEveryCaller) {
    const Script script{"this is not Lua"};
    Request request;
    for (int i = 0; i < 10; ++i) request.call(script, {"n"});
    for (const auto& reply : BlockingClient{options}.execute(request)) {
        EXPECT_TRUE(fails(reply, Fault::server, "compiling"));
    }
}

TEST_F(OneServer, NeverResendsWhatMayHaveRun) {
    Client client{loop.io.get_executor(), options};
    connect(client);
    proxy.drop_replies();
    Pending pending{loop, client, command("INCR", "n")};
    ASSERT_TRUE(loop.until([&] { return server.command({"GET", "n"}) == "1"; }));
    proxy.restore();
    EXPECT_TRUE(fails(pending.reply(), Fault::unconfirmed, "closed"));
    EXPECT_EQ(Pending(loop, client, command("GET", "n")).reply().integer(), 1);
}

TEST_F(OneServer, GivesUpOnASilentServerAndSendsItNothingMore) {
    options.connect_timeout = options.reply_timeout = milliseconds{150};
    BlockingClient client{options};
    ASSERT_TRUE(eventually([&] { return !run(client, "GET", "n").failed(); }));
    server.freeze();
    EXPECT_TRUE(fails(run(client, "INCR", "maybe"), Fault::unconfirmed, "no reply within 150 ms"));
    EXPECT_TRUE(fails(run(client, "INCR", "never"), Fault::not_sent, "cannot connect: no answer"));
    server.thaw();
    ASSERT_TRUE(eventually([&] { return !run(client, "GET", "n").failed(); }));
    EXPECT_EQ(server.command({"GET", "never"}), "(nil)");
}

TEST_F(OneServer, DoesNotBlameTheServerForTimeInWhichItsLoopStoodStill) {
    options.reply_timeout = milliseconds{400};
    Client client{loop.io.get_executor(), options};
    connect(client);
    proxy.hold_replies();
    Pending pending{loop, client, command("INCR", "n")};
    std::this_thread::sleep_for(options.reply_timeout + milliseconds{100});
    loop.io.poll();
    proxy.restore();
    EXPECT_EQ(pending.reply().integer(), 1);
}

TEST_F(OneServer, NoticesThatAnIdleConnectionWasClosed) {
    BlockingClient client{patient(server.url())};
    const auto before = run(client, "INCR", "n").origin();
    server.restart();
    const auto after = run(client, "INCR", "n");
    EXPECT_EQ(after.integer(), 1);
    EXPECT_NE(after.origin(), before);
}

TEST_F(OneServer, FailsWithTheCauseWhileItIsDownAndRecovers) {
    std::vector<bool> told;
    options.on_connection = [&](const Address&, bool connected, std::string_view) {
        told.push_back(connected);
    };
    BlockingClient client{options};
    proxy.refuse();
    for (int i = 0; i < 200; ++i) ASSERT_TRUE(fails(run(client, "INCR", "n"), Fault::not_sent, "refused"));
    EXPECT_LT(told.size(), 200U) << "it did not back off";
    proxy.restore();
    ASSERT_TRUE(eventually([&] { return !run(client, "INCR", "n").failed(); }));
    EXPECT_EQ(server.command({"GET", "n"}), "1");
    EXPECT_FALSE(told.front());
    EXPECT_TRUE(told.back());
}

TEST_F(OneServer, RefusesMoreThanMayBePending) {
    options.max_pending = 2;
    BlockingClient client{options};
    const auto replies = client.execute(Request{}.add("INCR", "n").add("INCR", "n").add("INCR", "n"));
    EXPECT_EQ(replies[1].integer(), 2);
    EXPECT_TRUE(fails(replies[2], Fault::not_sent, "more than 2"));
}

TEST_F(OneServer, AReplicasRefusalIsNotSentAndMakesItLookAgain) {
    RedisServer replica;
    replica.replicate(server);
    proxy.retarget(replica.port());
    BlockingClient client{options};
    EXPECT_TRUE(fails(run(client, "INCR", "n"), Fault::not_sent, "READONLY"));

    // As when a load balancer or a DNS name follows a failover.
    proxy.retarget(server.port());
    EXPECT_EQ(run(client, "INCR", "n").integer(), 1);
}

TEST_F(OneServer, AServerThatIsLoadingRunsNothing) {
    RedisServer slow{{"--key-load-delay", "1000", "--loading-process-events-interval-bytes", "1024",
                      "--enable-debug-command", "local", "--rdbcompression", "no"}};
    slow.command({"DEBUG", "POPULATE", "60000", "key", "200"});
    Client loader{loop.io.get_executor(), patient(slow.url())};
    Pending reload{loop, loader, Request{}.add_keyless("DEBUG", "RELOAD")};
    ASSERT_TRUE(loop.until([&] { return slow.info("loading") == "1"; }));
    BlockingClient client{patient(slow.url())};
    EXPECT_TRUE(fails(run(client, "INCR", "n"), Fault::not_sent, "LOADING"));
}

TEST_F(OneServer, ClosingFailsEverythingLaterAndLeavesNoWork) {
    Client client{loop.io.get_executor(), options};
    connect(client);
    proxy.hold_replies();
    Pending written{loop, client, command("INCR", "n")};
    Pending buffered{loop, client, command("INCR", "never")};
    client.close();
    Pending late{loop, client, command("INCR", "never")};
    EXPECT_FALSE(written.done() || buffered.done() || late.done());
    ASSERT_TRUE(loop.drains());
    EXPECT_TRUE(fails(written.reply(), Fault::unconfirmed, "closed"));
    EXPECT_TRUE(fails(buffered.reply(), Fault::not_sent, "closed"));
    EXPECT_TRUE(fails(late.reply(), Fault::not_sent, "closed"));
    EXPECT_EQ(server.command({"GET", "never"}), "(nil)");
}

TEST_F(OneServer, ACallbackMayDestroyTheClient) {
    std::optional<Client> client{std::in_place, loop.io.get_executor(), options};
    client->send(command("INCR", "n"), [&](const Replies&) { client.reset(); });
    Pending second{loop, *client, command("INCR", "n")};
    ASSERT_TRUE(loop.drains());
    EXPECT_TRUE(fails(second.reply(), Fault::unconfirmed, "closed"));
}

TEST_F(OneServer, ItsSocketIsNotInheritedByChildren) {
    const auto inheritable_sockets = [] {
        int count = 0;
        for (int descriptor = 0; descriptor < 1024; ++descriptor) {
            sockaddr_storage peer{};
            socklen_t size = sizeof peer;
            const bool connected = ::getpeername(descriptor, reinterpret_cast<sockaddr*>(&peer), &size) == 0;
            if (connected && (::fcntl(descriptor, F_GETFD) & FD_CLOEXEC) == 0) ++count;
        }
        return count;
    };
    const int before = inheritable_sockets();
    BlockingClient client{patient(server.url())};
    run(client, "GET", "n").check();
    EXPECT_EQ(inheritable_sockets(), before);
}

}  // namespace
}  // namespace seckill::redis
