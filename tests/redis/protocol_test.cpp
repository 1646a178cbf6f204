#include <limits>

#include <gtest/gtest.h>

#include "backoff.hpp"
#include "master_report.hpp"
#include "parser.hpp"
#include "refusal.hpp"
#include "silence.hpp"
#include "slot_map.hpp"
#include "wire.hpp"

namespace seckill::redis {
namespace {

using std::chrono::milliseconds;

Reply parsed(std::string_view bytes) {
    return Reply{Parser{}.next(bytes).value()};
}

TEST(Request, EncodesTextsIntegersAndRanges) {
    Request request;
    request.add("X", "", std::numeric_limits<std::int64_t>::min(), std::vector<std::string>{"a\r\n", "b"});
    request.add_keyless("PING");
    EXPECT_EQ(request.bytes(0),
              "*5\r\n$1\r\nX\r\n$0\r\n\r\n$20\r\n-9223372036854775808\r\n$3\r\na\r\n\r\n$1\r\nb\r\n");
    EXPECT_EQ(request.bytes(1), "*1\r\n$4\r\nPING\r\n");
    EXPECT_NE(request.routing_key(0).data(), nullptr) << "an empty key is a key";
    EXPECT_EQ(request.routing_key(1).data(), nullptr);
}

TEST(Request, CallsAScriptByDigestOrWithItsSource) {
    const Script script{"return 1"};
    EXPECT_EQ(script.digest(), "e0e1f9fabfc9d4800c877a703b823ac0578ff8db");
    Request request;
    request.call(script, {"first", "second"}, 7);
    EXPECT_EQ(request.routing_key(0), "first");
    EXPECT_EQ(with_source(request.bytes(0), script), encode("EVAL", "return 1", 2, "first", "second", 7));
}

TEST(Parser, ReadsTheSameHoweverTheBytesAreCut) {
    const std::string bytes = "*4\r\n*2\r\n:-5\r\n*1\r\n$-1\r\n*0\r\n$4\r\na\r\nb\r\n-ERR inner\r\n+OK\r\n";
    for (std::size_t step = 1; step <= bytes.size(); ++step) {
        Parser parser;
        Replies replies;
        for (std::size_t at = 0; at < bytes.size(); at += step) {
            auto piece = std::string_view{bytes}.substr(at, step);
            while (auto value = parser.next(piece)) replies.emplace_back(std::move(*value));
        }
        ASSERT_EQ(replies.size(), 2U);
        const auto& outer = replies[0].array();
        ASSERT_EQ(outer.size(), 4U);
        EXPECT_EQ(outer[0].array().at(0).integer(), -5);
        EXPECT_TRUE(outer[0].array().at(1).array().at(0).is_nil());
        EXPECT_TRUE(outer[1].array().empty());
        EXPECT_EQ(outer[2].text(), "a\r\nb");
        EXPECT_EQ(outer[3].error().message, "ERR inner");
        EXPECT_EQ(replies[1].text(), "OK");
    }
}

TEST(Parser, RefusesAnotherProtocol) {
    Parser parser;
    std::string_view bytes = "HTTP/1.1 400 Bad Request\r\n";
    EXPECT_FALSE(parser.next(bytes));
    EXPECT_FALSE(parser.error().empty());
}

TEST(Reply, ThrowsWhenReadAsWhatItIsNot) {
    EXPECT_EQ(parsed("$2\r\n42\r\n").integer(), 42);
    EXPECT_THROW((void)parsed("$3\r\n42x\r\n").integer(), Exception);
    EXPECT_THROW((void)parsed("$-1\r\n").text(), Exception);
    EXPECT_THROW((void)parsed(":1\r\n").array(), Exception);
    EXPECT_THROW((void)parsed("-ERR no\r\n").is_nil(), Exception);
}

TEST(Refusal, IsKnownByTheWholeFirstWord) {
    EXPECT_EQ(refusal_of("BUSY Redis is busy running a script"), Refusal::busy);
    EXPECT_EQ(refusal_of("BUSYGROUP Consumer Group name already exists"), Refusal::none);
    EXPECT_EQ(refusal_of("LOADING Redis is loading the dataset in memory"), Refusal::try_again);
    EXPECT_EQ(refusal_of("ERR MOVED"), Refusal::none);
}

TEST(Refusal, RedirectsNameASlotAndAnAddress) {
    const Address sender{"sender", 1};
    EXPECT_EQ(read_redirect("MOVED 3999 10.0.0.2:6381", sender).value().slot, 3999);
    EXPECT_EQ(read_redirect("ASK 1 ::1:6381", sender).value().address, (Address{"::1", 6381}));
    EXPECT_EQ(read_redirect("MOVED 1 :6381", sender).value().address, (Address{"sender", 6381}));
    for (const char* broken :
         {"MOVED", "MOVED 1", "MOVED 1 h", "MOVED 16384 h:1", "MOVED 1 h:x", "MOVED : h"}) {
        EXPECT_FALSE(read_redirect(broken, sender)) << broken;
    }
}

TEST(SlotMap, RoutesByRangeAndLearnsFromMoved) {
    SlotMap map{parsed("*2\r\n"
                       "*4\r\n:0\r\n:8000\r\n*2\r\n$-1\r\n:1\r\n*2\r\n+replica\r\n:3\r\n"
                       "*3\r\n:8001\r\n:16383\r\n*2\r\n+b\r\n:2\r\n"),
                {"a", 9}};
    EXPECT_EQ(map.replicas(), (std::vector<Address>{{"replica", 3}}));
    ASSERT_EQ(slot_of("bar"), 5061);
    ASSERT_EQ(slot_of("foo"), 12182);
    EXPECT_EQ(map.masters().at(map.master_of("bar")), (Address{"a", 1}));
    EXPECT_EQ(map.masters().at(map.master_of("foo")), (Address{"b", 2}));
    map.assign(12182, {"c", 4});
    EXPECT_EQ(map.masters().at(map.master_of("x{foo}")), (Address{"c", 4}));
}

TEST(SlotMap, RefusesWhatIsNoMap) {
    for (const char* bytes : {"*0\r\n", "-ERR no cluster\r\n", "*1\r\n*1\r\n:0\r\n",
                              "*1\r\n*3\r\n:0\r\n:16384\r\n*2\r\n+a\r\n:1\r\n"}) {
        EXPECT_THROW((SlotMap{parsed(bytes), {}}), Exception) << bytes;
    }
}

TEST(MasterReports, TheNewestBeatsTheMostCommon) {
    const MasterReport old{{"a", 1}, 4};
    const MasterReport newer{{"b", 1}, 5};
    const MasterReport rival{{"c", 1}, 5};
    EXPECT_EQ(most_credible({old, old, newer}), newer);
    EXPECT_EQ(most_credible({rival, newer, newer}), newer);
}

TEST(Backoff, GrowsToItsCapAndEndsWithASuccess) {
    const auto now = Clock::now();
    Backoff backoff;
    backoff.failed(now);
    EXPECT_FALSE(backoff.allows(now));
    EXPECT_TRUE(backoff.allows(now + milliseconds{20}));
    for (int i = 0; i < 100; ++i) backoff.failed(now);
    EXPECT_FALSE(backoff.allows(now + milliseconds{499}));
    EXPECT_TRUE(backoff.allows(now + milliseconds{500}));
    backoff.succeeded();
    EXPECT_TRUE(backoff.allows(now));
}

TEST(Silence, CountsOnlyWholeSilentTicks) {
    const milliseconds tick{10};
    SilenceMeter silence;
    EXPECT_EQ(silence.tick(tick), tick);
    EXPECT_EQ(silence.tick(tick), 2 * tick);
    silence.heard_peer();
    EXPECT_EQ(silence.tick(tick), 0 * tick);
    EXPECT_EQ(silence.tick(tick), tick);
}

}  // namespace
}  // namespace seckill::redis
