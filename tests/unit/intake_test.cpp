#include "model/intake.hpp"

#include <gtest/gtest.h>

namespace seckill {
namespace {

constexpr SaleId the_sale{10};

Claim win_of(std::int64_t buyer, std::int64_t order, std::int64_t generation = 2) {
    return {the_sale, BuyerId{buyer}, OrderId{order}, generation};
}

Ledger ledger_with(std::int64_t stock) {
    return {.sales = {{the_sale, {.stock = stock, .generation = 2}}}};
}

std::vector<std::string_view> reasons_in(const Intake& intake) {
    std::vector<std::string_view> reasons;
    reasons.reserve(intake.rejected.size());
    for (const auto& rejection : intake.rejected) reasons.push_back(rejection.reason);
    return reasons;
}

TEST(Intake, RejectsWhatWouldOversellAndAsksForARebuild) {
    const std::vector wins{win_of(1, 101), win_of(1, 102), win_of(2, 101), win_of(3, 103), win_of(4, 104)};
    const auto intake = plan_intake(wins, ledger_with(2));
    EXPECT_EQ(intake.accepted, (std::vector{wins[0], wins[3]}));
    EXPECT_EQ(reasons_in(intake), (std::vector<std::string_view>{"duplicate", "id_conflict", "sold_out"}));
    EXPECT_EQ(intake.to_rebuild, std::set{the_sale});
}

TEST(Intake, AWinFromBeforeARebuildIsDroppedUnlessRedisVouchedForIt) {
    std::vector wins{win_of(1, 101, 1), win_of(2, 102), win_of(3, 103, 1), win_of(3, 103, 1)};
    wins[0].vouched = wins[1].vouched = wins[2].vouched = false;
    const auto intake = plan_intake(wins, ledger_with(2));
    EXPECT_EQ(intake.dropped, (std::vector{wins[0], wins[2]}));
    EXPECT_EQ(intake.accepted, (std::vector{wins[1], wins[3]}));
    EXPECT_TRUE(intake.rejected.empty());
}

TEST(Intake, ARedeliveryChangesNothingEvenFromAnOlderGeneration) {
    auto ledger = ledger_with(5);
    ledger.stored = {win_of(1, 101)};
    ledger.rejected = {win_of(2, 102)};
    const std::vector wins{win_of(1, 101, 1), win_of(2, 102, 1), win_of(3, 103), win_of(3, 103)};
    const auto intake = plan_intake(wins, ledger);
    EXPECT_EQ(intake.accepted, std::vector{wins[2]});
    EXPECT_TRUE(intake.rejected.empty());
    EXPECT_TRUE(intake.to_rebuild.empty());
}

TEST(Intake, ALateWinIsHonouredAndShowsRedisToBeWrong) {
    const std::vector wins{win_of(1, 101, 1)};
    const auto intake = plan_intake(wins, ledger_with(1));
    EXPECT_EQ(intake.accepted, wins);
    EXPECT_EQ(intake.to_rebuild, std::set{the_sale});
}

TEST(Intake, KeepsACampaignWithinItsCapacityAndItsLimit) {
    constexpr SaleId other_sale{11};
    const auto units_for = [](std::int64_t buyer, SaleId sale, std::int64_t order, std::int64_t quantity) {
        return Claim{sale, BuyerId{buyer}, OrderId{order}, 2, quantity};
    };
    const Ledger::Room room{.stock = 100, .generation = 2, .campaign = 7};
    const Ledger ledger{
        .sales = {{the_sale, room}, {other_sale, room}},
        .campaigns = {{7, {.terms = {10, 4}, .taken = 3, .held = {{BuyerId{1}, {{other_sale, 3}}}}}}}};
    const std::vector wins{units_for(1, the_sale, 101, 2), units_for(1, the_sale, 102, 1),
                           units_for(2, the_sale, 103, 2), units_for(2, other_sale, 104, 2),
                           units_for(3, the_sale, 105, 3), units_for(4, other_sale, 106, 2)};
    const auto intake = plan_intake(wins, ledger);
    EXPECT_EQ(intake.accepted, (std::vector{wins[1], wins[2], wins[3], wins[5]}));
    EXPECT_EQ(reasons_in(intake), (std::vector<std::string_view>{"campaign_limit", "sold_out"}));
}

TEST(Intake, RejectsAWinOfAnUnknownSale) {
    EXPECT_EQ(reasons_in(plan_intake(std::vector{win_of(1, 101)}, {})),
              std::vector<std::string_view>{"no_such_sale"});
}

}  // namespace
}  // namespace seckill
