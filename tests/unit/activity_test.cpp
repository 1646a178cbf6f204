#include "model/activity.hpp"

#include <gtest/gtest.h>

namespace seckill::activity_test {
namespace {

Activity read_entry(const std::vector<std::string_view>& fields) {
    return read_activity_entry(fields).value();
}

TEST(Activity, IsReadAsItWasWritten) {
    Activity written{.second = std::chrono::sys_seconds{std::chrono::seconds{1'800'000'000}}, .stock = 5};
    written.count(Outcome::won, std::chrono::microseconds{300});
    written.count(Outcome::entered, std::chrono::seconds{9});
    const auto fields = to_stream_fields(written);
    const auto read = read_entry({fields.begin(), fields.end()});
    EXPECT_EQ(std::tie(read.second, read.stock, read.replies, read.latencies),
              std::tie(written.second, written.stock, written.replies, written.latencies));
}

TEST(Activity, ReadsWhatEarlierReleasesWrote) {
    const std::string plain = "1800000000 5 7 0 0 0 0 0 0 0 0 2 3 0 0 0 0 0 0 0 0 0 0 0 0 0 6";
    for (const auto& figures : {plain, plain + " 1 0 0 0 0 0 0 0 0 4"}) {
        const auto read = read_entry({"figures", figures});
        EXPECT_EQ(read.second.time_since_epoch().count(), 1'800'000'000);
        EXPECT_EQ(read.stock, 5);
        EXPECT_EQ(read.replies[index(Outcome::won)], 7);
        EXPECT_EQ(read.replies[index(Outcome::unconfirmed)], 2);
        EXPECT_EQ(read.replies[index(Outcome::over_limit)], figures == plain ? 0 : 1);
        EXPECT_EQ(read.replies[index(Outcome::entered)], figures == plain ? 0 : 4);
        EXPECT_EQ(read.latencies.front(), 3);
        EXPECT_EQ(read.latencies.back(), 6);
    }
}

}  // namespace
}  // namespace seckill::activity_test
