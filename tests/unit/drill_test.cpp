#include <gtest/gtest.h>

#include "cli/command.hpp"
#include "tools/drill/promises.hpp"
#include "tools/drill/target.hpp"
#include "tools/drill/turns.hpp"

namespace seckill::cli::drill {
namespace {

using Names = std::vector<std::string_view>;

/// Five buyers, two units, and a drill in which all went well. Each test spoils one thing.
struct DrillPromises : testing::Test {
    [[nodiscard]] Names broken() const {
        Examiner examiner{tally, /*stock=*/2};
        for (const orders::Brief& row : rows) examiner.examine(row);
        Names names;
        for (const Promise& promise : examiner.conclude(audit)) {
            if (!promise.kept) names.push_back(promise.name);
        }
        return names;
    }

    Tally tally{.wins = {{OrderId{11}, {.buyer = BuyerId{1}}}, {OrderId{12}, {.buyer = BuyerId{2}}}},
                .smallest_refused = 1};
    std::vector<orders::Brief> rows{{BuyerId{1}, OrderId{11}}, {BuyerId{2}, OrderId{12}}};
    audit::Audit audit;
};

TEST_F(DrillPromises, AreKeptWhenRepliesAndRowsAgree) {
    EXPECT_EQ(broken(), Names{});
}

TEST_F(DrillPromises, AThirdLiveOrderIsOversold) {
    tally.wins[OrderId{13}].buyer = BuyerId{3};
    rows.push_back({BuyerId{3}, OrderId{13}});
    EXPECT_EQ(broken(), Names{"Never oversold"});
}

TEST_F(DrillPromises, TwoLiveOrdersOfOneBuyerAreOversold) {
    tally.wins[OrderId{12}].buyer = rows[1].buyer = BuyerId{1};
    EXPECT_EQ(broken(), Names{"Never oversold"});
}

TEST_F(DrillPromises, AWinNeedsItsRow) {
    rows.pop_back();
    audit.stock = 1;
    EXPECT_EQ(broken(), Names{"Yes means yes"});
}

TEST_F(DrillPromises, AConfirmedPaymentMustBeRecorded) {
    tally.wins[OrderId{11}].paid = true;
    EXPECT_EQ(broken(), Names{"Yes means yes"});
}

TEST_F(DrillPromises, ARefusedBuyerHasNoRowUnlessTheirYesWasLostAndHasExpired) {
    rows.push_back({BuyerId{3}, OrderId{13}, OrderState::expired});
    EXPECT_EQ(broken(), Names{"No means no"});
    tally.unsure.insert(BuyerId{3});
    EXPECT_EQ(broken(), Names{});
}

TEST_F(DrillPromises, AnExpiredUnitMustBeOnSaleAgain) {
    rows[0].state = OrderState::expired;
    EXPECT_EQ(broken(), Names{"Never undersold"});
    audit.stock = 1;
    EXPECT_EQ(broken(), Names{});
}

TEST_F(DrillPromises, BuyersMustNotBeRefusedWhileUnitsAreLeft) {
    tally.wins.erase(OrderId{12});
    rows.pop_back();
    audit.stock = 1;
    EXPECT_EQ(broken(), Names{"Never undersold"});
}

TEST_F(DrillPromises, TheAuditMustBeClean) {
    audit.difference_count = 1;
    EXPECT_EQ(broken(), Names{"Provable"});
}

TEST_F(DrillPromises, AreCountedInUnits) {
    tally.wins[OrderId{12}].quantity = rows[1].quantity = 2;
    EXPECT_EQ(broken(), Names{"Never oversold"});
}

TEST_F(DrillPromises, ARowHasTheUnitsThatItsBuyerAskedFor) {
    tally.wins[OrderId{12}].quantity = 2;
    EXPECT_EQ(broken(), Names{"Yes means yes"});
}

TEST_F(DrillPromises, AUnitMayBeLeftIfAllWhoWereRefusedWantedMore) {
    tally.wins.erase(OrderId{12});
    rows.pop_back();
    audit.stock = 1;
    tally.smallest_refused = 2;
    EXPECT_EQ(broken(), Names{});
}

TEST(DrillTurns, AUnitIsOutOfTurnOnlyIfItWouldHaveSatisfiedAnEarlierBuyer) {
    EXPECT_EQ(units_out_of_turn({{1, 1, true}, {2, 1, false}}), 0);
    EXPECT_EQ(units_out_of_turn({{2, 1, true}, {1, 1, false}}), 1);
    EXPECT_EQ(units_out_of_turn({{1, 3, false}, {2, 2, true}}), 0);
    EXPECT_EQ(units_out_of_turn({{1, 2, false}, {2, 1, true}, {3, 2, true}, {4, 3, true}}), 5);
}

TEST(DrillLatencies, AreRightToOnePercent) {
    Latencies latencies;
    for (int i = 1; i <= 1000; ++i) latencies.add(std::chrono::milliseconds{i});
    EXPECT_NEAR(latencies.at(0.5).count(), 0.5, 0.005);
    EXPECT_NEAR(latencies.at(0.99).count(), 0.99, 0.0099);
}

TEST(DrillTarget, TakesAUrlAsPeopleTypeIt) {
    EXPECT_EQ(parse_target("localhost:8081", "--url").url(), "http://localhost:8081");
    EXPECT_EQ(parse_target("http://[::1]:8081/", "--url").host, "::1");
    EXPECT_EQ(parse_target("https://shop.example/api/", "--url").prefix, "/api");
    EXPECT_EQ(parse_target("https://shop.example", "--url").port, "443");
    for (const char* wrong : {"", "ftp://shop", "http://shop:99999", "http://shop/a b", "http://u:p@shop"}) {
        EXPECT_THROW(parse_target(wrong, "--url"), UsageError) << wrong;
    }
}

}  // namespace
}  // namespace seckill::cli::drill
