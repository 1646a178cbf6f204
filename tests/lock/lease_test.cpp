#include "fixture.hpp"
#include "timing.hpp"

namespace seckill::lock::detail {

TEST(Lease, IsRenewedAfterAThirdAndGivenUpWithATenthToGo) {
    const Lease lease{30s};
    const Time sent_at{1000s};
    EXPECT_EQ(lease.renew_at(sent_at), sent_at + 10s);
    EXPECT_EQ(lease.valid_until(sent_at), sent_at + 27s - 2ms);
}

TEST(Lease, NearbyRenewalsCoincide) {
    const Lease lease{30s};
    EXPECT_EQ(lease.renew_at(Time{1000s + 1ms}), lease.renew_at(Time{1000s + 999ms}));
    EXPECT_EQ(lease.retry_at(Time{1000s + 400ms}), Time{1001s});
}

TEST(Waits, DoNotOverflow) {
    const Time now{1000s};
    EXPECT_EQ(after(now, forever), never);
    EXPECT_EQ(after(now, -5s), now);
    EXPECT_EQ(to_wait(std::chrono::hours::max()), forever);
    EXPECT_EQ(to_wait(std::chrono::system_clock::time_point::max()), forever);
    EXPECT_EQ(to_wait(std::chrono::steady_clock::time_point::min()), 0ms);
    EXPECT_EQ(to_wait(1ns), 1ms);
}

TEST(Outage, RetriesAtOnceAndThenBacksOffToAQuarterOfASecond) {
    const Time start{1000s};
    Outage outage;
    EXPECT_EQ(outage.failed(start), start);
    for (int i = 0; i < 100; ++i) EXPECT_LE(outage.failed(start + 1s), start + 1250ms);
    EXPECT_GE(outage.failed(start + 1s), start + 1125ms);
    EXPECT_EQ(outage.ends_at(10s), start + 10s);
}

}  // namespace seckill::lock::detail
