#include "harness.hpp"

namespace seckill::redis {
namespace {

class Subscription : public testing::Test {
protected:
    RedisServer server;
    Proxy proxy{server.port()};
    Options options = patient(proxy.url());
    Loop loop;
};

TEST_F(Subscription, HearsItsChannelsOverOneConnectionUntilItLeavesThem) {
    Listener listener{loop, options};
    for (const char* channel : {"a", "b", "a"}) listener.subscriber.subscribe(channel);
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 2; }));
    server.command({"PUBLISH", "a", "too late"});
    listener.subscriber.unsubscribe("a");
    server.command({"PUBLISH", "b", "1"});
    ASSERT_TRUE(loop.until([&] { return !listener.messages.empty(); }));
    EXPECT_EQ(listener.messages, Texts{"b:1"});
    EXPECT_TRUE(loop.until([&] { return server.command({"PUBSUB", "CHANNELS"}) == "b"; }));
    EXPECT_EQ(proxy.connections(), 1U);
}

TEST_F(Subscription, AnOldAcknowledgementDoesNotCountForANewSubscription) {
    Listener listener{loop, options};
    listener.subscriber.subscribe("first");
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 1; }));
    listener.subscriber.subscribe("a");
    listener.subscriber.unsubscribe("a");
    listener.subscriber.subscribe("a");
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 2; }));
    EXPECT_EQ(server.calls("subscribe"), 3);
    server.command({"PUBLISH", "a", "1"});
    ASSERT_TRUE(loop.until([&] { return !listener.messages.empty(); }));
    EXPECT_EQ(listener.subscribed, (Texts{"first", "a"}));
}

TEST_F(Subscription, SaysWhenItHearsAgainAfterAGap) {
    Listener listener{loop, options};
    listener.subscriber.subscribe("a");
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 1; }));
    server.restart();
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 2; }));
    EXPECT_EQ(server.command({"PUBLISH", "a", "1"}), "1");
}

TEST_F(Subscription, FindsOutByPingingThatNothingGetsThrough) {
    bool lost = false;
    options.reply_timeout = milliseconds{200};
    options.on_connection = [&](const Address&, bool connected, std::string_view) { lost = !connected; };
    Listener listener{loop, options};
    listener.subscriber.subscribe("a");
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 1; }));
    proxy.black_hole();
    ASSERT_TRUE(loop.until([&] { return lost; }));
    listener.subscribed.clear();
    proxy.restore();
    EXPECT_TRUE(loop.until([&] { return !listener.subscribed.empty(); }));
}

TEST_F(Subscription, AForbiddenChannelIsReportedAndRetriedAndHarmsNoOther) {
    server.command({"ACL", "SETUSER", "narrow", "on", ">pw", "resetchannels", "&open", "+@all"});
    options.user = "narrow";
    options.password = "pw";
    std::string detail;
    options.on_connection = [&](const Address&, bool, std::string_view text) { detail = text; };
    Listener listener{loop, options};
    listener.subscriber.subscribe("closed");
    listener.subscriber.subscribe("open");
    ASSERT_TRUE(loop.until([&] { return contains(detail, "NOPERM") && !listener.subscribed.empty(); }));
    server.command({"ACL", "SETUSER", "narrow", "&closed"});
    ASSERT_TRUE(loop.until([&] { return listener.subscribed.size() == 2; }));
    EXPECT_EQ(listener.subscribed, (Texts{"open", "closed"}));
}

TEST_F(Subscription, AHandlerMayDestroyItAndNoWorkIsLeft) {
    std::optional<Subscriber> subscriber;
    int calls = 0;
    const auto destroy = [&](std::string_view) {
        ++calls;
        subscriber.reset();
    };
    subscriber.emplace(loop.io.get_executor(), options, Subscriber::Handlers{.on_subscribed = destroy});
    subscriber->subscribe("a");
    subscriber->subscribe("b");
    ASSERT_TRUE(loop.drains());
    EXPECT_EQ(calls, 1);
}

TEST_F(Subscription, ABlockingOneHearsFromItsConstructionOn) {
    BlockingSubscriber subscriber{options, "a"};
    EXPECT_TRUE(subscriber.receive(milliseconds{1}).empty());
    server.command({"PUBLISH", "a", "1"});
    EXPECT_EQ(subscriber.receive(milliseconds::max()), Texts{"1"});
}

}  // namespace
}  // namespace seckill::redis
