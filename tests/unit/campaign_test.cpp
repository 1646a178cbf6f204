#include "model/campaign.hpp"

#include <gtest/gtest.h>

namespace seckill {
namespace {

TEST(Campaign, OnlyMoreRoomAndAHigherLimitAreLooser) {
    EXPECT_TRUE(only_loosens({500, 4}, {600, 5}));
    EXPECT_TRUE(only_loosens({500, 4}, {std::nullopt, 4}));
    EXPECT_FALSE(only_loosens({500, 4}, {499, 4}));
    EXPECT_FALSE(only_loosens({500, 4}, {500, 3}));
    EXPECT_FALSE(only_loosens({}, {.capacity = 500}));
    EXPECT_FALSE(only_loosens({}, {.max_units = 4}));
    EXPECT_FALSE(only_loosens({.max_units = 4}, {}));
}

TEST(Campaign, ABuyerHasOneOrderInAllOrOneInEachSale) {
    const std::vector<Portion> held{{SaleId{1}, 2}};
    EXPECT_TRUE(may_have_too({}, {}, {SaleId{1}, 9}));
    EXPECT_FALSE(may_have_too({}, held, {SaleId{2}, 1}));
    EXPECT_TRUE(may_have_too({.max_units = 4}, held, {SaleId{2}, 2}));
    EXPECT_FALSE(may_have_too({.max_units = 4}, held, {SaleId{2}, 3}));
    EXPECT_FALSE(may_have_too({.max_units = 4}, held, {SaleId{1}, 1}));
}

}  // namespace
}  // namespace seckill
