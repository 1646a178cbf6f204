#include "purchase/try_budget.hpp"

#include <gtest/gtest.h>

namespace seckill::purchase {
namespace {

/// Of so many chances, one after the other, how many are taken when every `period`th try fails.
int tries_made(TryBudget& budget, int chances, int period) {
    int made = 0;
    for (int chance = 0; chance < chances; ++chance) {
        if (budget.spend() && ++made % period != 0) budget.reward();
    }
    return made;
}

TEST(TryBudget, LastsWhileFourTriesInFiveSucceed) {
    TryBudget budget;
    EXPECT_EQ(tries_made(budget, 100'000, 5), 100'000);
    EXPECT_LT(tries_made(budget, 100'000, 4), 1000);
}

TEST(TryBudget, AllowsAFewFailuresAfterEachRenewalAndSavesNoneUp) {
    TryBudget budget;
    EXPECT_EQ(tries_made(budget, 1000, 1), TryBudget::tries_after_renewal);
    budget.renew();
    budget.renew();
    EXPECT_EQ(tries_made(budget, 1000, 1), TryBudget::tries_after_renewal);
}

TEST(TryBudget, ALongSuccessPaysForALimitedNumberOfFailures) {
    TryBudget budget;
    tries_made(budget, 100'000, 1'000'000);
    budget.renew();
    EXPECT_EQ(tries_made(budget, 100'000, 1), TryBudget::most_tries_at_once);
}

}  // namespace
}  // namespace seckill::purchase
