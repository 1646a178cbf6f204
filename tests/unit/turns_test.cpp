#include "api/turns.hpp"

#include <deque>
#include <string>

#include <gtest/gtest.h>

namespace seckill::api {
namespace {

class TurnsTest : public testing::Test {
protected:
    /// Each kind is a letter, which its questions add to `served` when they get their turn.
    void ask(const char& kind, int times, Turns::Cost cost = Turns::pace_beside(0).slice / 2) {
        for (; times > 0; --times) question(tasks, *this, kind, cost);
    }

    static Tasks::Started question(Tasks& /*owner*/, TurnsTest& self, const char& kind, Turns::Cost cost) {
        co_await self.turns.take(&kind, cost);
        self.served += kind;
    }

    const std::string kinds = "ab";
    boost::asio::io_context loop;
    Turns turns{loop, /*most_waiting=*/40};
    std::string served;
    Tasks tasks;
};

TEST_F(TurnsTest, TheLoopDoesOtherWorkAfterEachSlice) {
    ask(kinds[0], 6);
    EXPECT_EQ(served, "aa");
    loop.run_one();
    EXPECT_EQ(served, "aaaa");
}

TEST_F(TurnsTest, AFloodOfOneKindGetsEverySecondTurnAndAloneIsRefused) {
    ask(kinds[0], 42);
    ask(kinds[1], 2);
    EXPECT_TRUE(turns.is_full_for(kinds.data()));
    EXPECT_FALSE(turns.is_full_for(&kinds[1]));
    loop.run();
    EXPECT_EQ(served, "aaabab" + std::string(38, 'a'));
    EXPECT_FALSE(turns.is_full_for(kinds.data()));
}

TEST_F(TurnsTest, BesideManyChangesQuestionsGetAnEighthOfTheTime) {
    std::deque<Turns::Change> changes;
    while (changes.size() < 1000) changes.emplace_back(turns);
    const auto began = Clock::now();
    const Turns::Cost cost{2000};
    ask(kinds[0], 5, cost);
    loop.run();
    EXPECT_EQ(served, "aaaaa");
    EXPECT_GE(Clock::now() - began, 3 * 8 * cost);
    EXPECT_EQ(Turns::pace_beside(1000).stretch, 8);
    EXPECT_EQ(Turns::pace_beside(1).stretch, 2);
}

}  // namespace
}  // namespace seckill::api
