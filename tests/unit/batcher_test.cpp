#include "base/batcher.hpp"

#include <map>
#include <thread>

#include <gtest/gtest.h>

namespace seckill::batcher_test {
namespace {

using Numbers = std::vector<int>;
constexpr int busy = -1;

/// A batcher that doubles numbers. Each batch lasts until the test finishes it.
struct Doubler {
    explicit Doubler(const BatchLimits& limits = {}, Batcher<int, int>::Accept accept = {})
        : batcher{loop, limits, busy, std::bind_front(&Doubler::work, this), std::move(accept)} {}

    Task<Numbers> work(std::span<const int> requests) {
        batches.emplace_back(requests.begin(), requests.end());
        Awaited<bool> finished;
        ends.push_back(&finished);
        co_await finished;
        Numbers doubled;
        for (const int number : requests) doubled.push_back(2 * number);
        co_return doubled;
    }

    static Tasks::Started ask(Tasks& /*owner*/, Doubler& self, int number) {
        const int answer = co_await self.batcher.submit(number);
        self.answers[number] = answer;
        self.batches_at_answer[number] = self.batches.size();
    }

    /// They arrive in one turn of the loop.
    void submit(const Numbers& numbers) {
        for (const int number : numbers) ask(callers, *this, number);
        loop.restart();
        loop.poll();
    }

    void finish(std::size_t batch) { ends.at(batch)->deliver(true); }

    boost::asio::io_context loop;
    Batcher<int, int> batcher;
    std::vector<Numbers> batches;
    std::vector<Awaited<bool>*> ends;
    std::map<int, int> answers;
    std::map<int, std::size_t> batches_at_answer;
    Tasks callers;
};

TEST(Batcher, SendsWhatPiledUpBeforeItAnswersTheLastBatch) {
    Doubler doubler;
    doubler.submit({1, 2});
    doubler.submit({3});
    doubler.submit({4});
    EXPECT_EQ(doubler.batches, (std::vector<Numbers>{{1, 2}}));

    doubler.finish(0);
    EXPECT_EQ(doubler.batches, (std::vector<Numbers>{{1, 2}, {3, 4}}));
    EXPECT_EQ(doubler.answers, (std::map<int, int>{{1, 2}, {2, 4}}));
    EXPECT_EQ(doubler.batches_at_answer.at(1), 2);
    EXPECT_FALSE(doubler.batcher.idle());

    doubler.finish(1);
    EXPECT_EQ(doubler.answers.at(4), 8);
    EXPECT_TRUE(doubler.batcher.idle());
}

TEST(Batcher, BeginsASecondBatchOnlyIfEnoughWait) {
    Doubler doubler{{.size = 3, .at_once = 2, .worth_another = 2}};
    doubler.submit({1});
    doubler.submit({2});
    EXPECT_EQ(doubler.batches.size(), 1);
    doubler.submit({3, 4, 5, 6});
    EXPECT_EQ(doubler.batches, (std::vector<Numbers>{{1}, {2, 3, 4}}));

    doubler.finish(1);
    EXPECT_EQ(doubler.batches.at(2), (Numbers{5, 6}));
    EXPECT_FALSE(doubler.answers.contains(1));
}

TEST(Batcher, RefusesThoseWhoAreTooManyOrWaitTooLong) {
    constexpr std::chrono::milliseconds patience{200};
    Doubler doubler{{.waiting = 1, .patience = patience}};
    doubler.submit({1, 2});
    doubler.submit({3});
    std::this_thread::sleep_for(patience + std::chrono::milliseconds{1});
    doubler.finish(0);
    EXPECT_EQ(doubler.answers, (std::map<int, int>{{1, 2}, {2, busy}, {3, busy}}));
    EXPECT_EQ(doubler.batches.size(), 1);
}

TEST(Batcher, LeavesADeclinedRequestForTheNextBatch) {
    bool declined = false;
    Doubler doubler{{}, [&](int number) { return number != 2 || std::exchange(declined, true); }};
    doubler.submit({1, 2, 3});
    doubler.finish(0);
    EXPECT_EQ(doubler.batches, (std::vector<Numbers>{{1}, {2, 3}}));
}

TEST(Batcher, WorksOnceMoreWhenItIsWoken) {
    Doubler doubler;
    doubler.submit({1});
    doubler.batcher.wake();
    doubler.batcher.wake();
    doubler.finish(0);
    doubler.finish(1);
    EXPECT_EQ(doubler.batches, (std::vector<Numbers>{{1}, {}}));
    EXPECT_TRUE(doubler.batcher.idle());
}

}  // namespace
}  // namespace seckill::batcher_test
