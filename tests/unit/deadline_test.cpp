#include "model/deadline.hpp"

#include <vector>

#include <gtest/gtest.h>

namespace seckill {
namespace {

/// For an order that was stored at second 100 and is due at second 1000.
std::int64_t due_after(const std::vector<std::pair<int, int>>& seconds) {
    const auto at = [](int second) { return Instant{std::chrono::seconds{second}}; };
    std::vector<Outage> outages;
    outages.reserve(seconds.size());
    for (const auto& [began, ended] : seconds) outages.push_back({at(began), at(ended)});
    return deadline_after(outages, at(100), at(1000)).time_since_epoch() / std::chrono::seconds{1};
}

TEST(Deadline, IgnoresOutagesBeforeTheOrderAndAfterItsDeadline) {
    EXPECT_EQ(due_after({{0, 100}, {1000, 2000}}), 1000);
}

TEST(Deadline, MovesByThePartOfAnOutageThatTheOrderLivedThrough) {
    EXPECT_EQ(due_after({{200, 230}}), 1030);
    EXPECT_EQ(due_after({{50, 130}}), 1030);
    EXPECT_EQ(due_after({{500, 5000}}), 5500);
}

TEST(Deadline, CountsAnOutageThatOnlyTheMovedDeadlineReaches) {
    EXPECT_EQ(due_after({{200, 300}, {1050, 1060}}), 1110);
}

TEST(Deadline, LeavesTheShopTimeToRepeatAPayment) {
    EXPECT_EQ(due_after({{999, 1000}}), 1003);
    EXPECT_EQ(due_after({{999, 1019}}), 1039);
    EXPECT_EQ(due_after({{999, 2000}}), 2060);
}

}  // namespace
}  // namespace seckill
