#include "model/compare.hpp"

#include <gtest/gtest.h>

#include "model/line.hpp"

namespace seckill {
namespace {

/// A sale of ten with three orders, on which both stores agree.
class Compare : public testing::Test {
protected:
    Compare() { live.terms = sale.terms; }

    [[nodiscard]] Finding found() const { return compare(sale, live, circumstances); }
    [[nodiscard]] Remedy remedy() const { return found().remedy; }

    void close_for_a_rebuild(std::chrono::seconds ago) {
        live.closed = now - ago;
        live.withheld_stock = std::exchange(live.stock, std::nullopt);
    }

    const Instant now{std::chrono::sys_days{std::chrono::year{2030} / 4 / 13}};
    Sale sale{.id = SaleId{1},
              .terms = {.pay_value = 8000,
                        .begin = now - std::chrono::hours{1},
                        .end = now + std::chrono::hours{1}},
              .stock = 7,
              .total = 10,
              .generation = 1};
    LiveSale live{
        .now = now, .known = true, .stock = 7, .holders = 3, .order_ids = 3, .total = 10, .generation = 1};
    Circumstances circumstances;
};

TEST_F(Compare, WinsOnTheirWayAreNoDifference) {
    EXPECT_EQ(remedy(), Remedy::none);
    EXPECT_TRUE(is_at_rest(sale, live));

    sale.stock = 9;
    EXPECT_EQ(remedy(), Remedy::none);
    EXPECT_TRUE(redis_has_all_that_is_unstored(sale, live));
    EXPECT_FALSE(is_at_rest(sale, live));
}

TEST_F(Compare, ALineRestsUntilAUnitOrTheClockCanMoveIt) {
    live.waiting = 2;
    EXPECT_TRUE(is_at_rest(sale, live));
    const auto rests_after = [&](const auto& change) {
        auto changed = live;
        change(changed);
        return is_at_rest(sale, changed);
    };
    EXPECT_FALSE(rests_after([](LiveSale& it) { it.line_is_due = true; }));
    EXPECT_FALSE(rests_after([](LiveSale& it) { it.terms.capacity = 5; }));
    EXPECT_FALSE(rests_after([](LiveSale& it) { it.terms.called_off = true; }));
    EXPECT_FALSE(rests_after([](LiveSale& it) { it.terms.end = it.now + std::chrono::seconds{5}; }));
    EXPECT_FALSE(rests_after([](LiveSale& it) { it.terms.draw_time = it.now; }));
    EXPECT_TRUE(rests_after([](LiveSale& it) { it.terms.draw_time = it.now + std::chrono::minutes{1}; }));
}

TEST_F(Compare, RedisMustNotOfferMoreThanMySqlCanStore) {
    sale.stock = 6;
    EXPECT_EQ(remedy(), Remedy::rebuild);
    EXPECT_FALSE(redis_has_all_that_is_unstored(sale, live));
}

TEST_F(Compare, TheRightFiguresProveNothingInAnotherHistory) {
    live.stamp = "before";
    live.history = "after";
    EXPECT_EQ(found().reason, "Redis has restarted or failed over");
    EXPECT_FALSE(redis_has_all_that_is_unstored(sale, live));
    circumstances.on_hold = true;
    EXPECT_EQ(remedy(), Remedy::wait);
}

TEST_F(Compare, AMasterThatWasReplacedIsNotRebuiltButStopped) {
    live.stamp = live.history = sale.former_history = "before";
    sale.generation = 2;
    EXPECT_EQ(remedy(), Remedy::stop_selling);
    live.stamp = stamp_of_replaced_redis;
    EXPECT_EQ(remedy(), Remedy::stop_selling);
    live.stamp = "that of the master from which its slot has come back";
    EXPECT_EQ(remedy(), Remedy::rebuild);
}

TEST_F(Compare, ALinesChangesCountOnlyUpToTheFirstThatIsMissing) {
    const auto count_after = [this](std::int64_t first, std::int64_t last) {
        count_line_changes(sale, first, last);
        return sale.line_changes;
    };
    EXPECT_EQ(count_after(1, 2), 2);
    EXPECT_EQ(count_after(8, 9), 2);
    EXPECT_EQ(count_after(4, 5), 2);
    EXPECT_EQ(count_after(1, 2), 2);
    EXPECT_EQ(count_after(3, 3), 5);
    EXPECT_EQ(count_after(6, 7), 9);
    EXPECT_EQ(sale.line_changes_ahead, "");

    for (std::int64_t change = first_late_position; change < first_late_position + 1000; change += 2)
        count_after(change, change);
    EXPECT_LT(sale.line_changes_ahead.size(), 2000U);
}

TEST_F(Compare, ARebuildHasItsTrueReason) {
    sale.needs_rebuild = RebuildCause::went_back;
    EXPECT_EQ(found().reason, "MySQL went back");
    live.order_ids = 2;
    EXPECT_EQ(found().reason, "it has holders that we did not admit");
    live = {.now = now};
    EXPECT_EQ(found().reason, "Redis lost its keys");
}

TEST_F(Compare, ARebuildIsLeftAloneUntilItFallsSilent) {
    close_for_a_rebuild(std::chrono::seconds{2});
    EXPECT_EQ(remedy(), Remedy::wait);
    live.now += std::chrono::seconds{1};
    EXPECT_EQ(remedy(), Remedy::rebuild);
}

TEST_F(Compare, WhatOnlyRedisHasIsStoredBeforeAnythingElseEvenFromAClosedSale) {
    sale.only_in_redis = true;
    sale.needs_rebuild = RebuildCause::went_back;
    EXPECT_EQ(remedy(), Remedy::store_from_redis);
    close_for_a_rebuild(std::chrono::seconds{60});
    circumstances.on_hold = true;
    EXPECT_EQ(remedy(), Remedy::store_from_redis);
}

TEST_F(Compare, WhatBothStoresLostIsHeld) {
    sale.only_in_redis = true;
    live = {.now = now};
    EXPECT_EQ(remedy(), Remedy::hold);
    circumstances.on_hold = true;
    EXPECT_EQ(remedy(), Remedy::wait);
}

TEST_F(Compare, InAHoldOnlyANewerSaleIsOpened) {
    circumstances.on_hold = true;
    live = {.now = now};
    EXPECT_EQ(remedy(), Remedy::wait);
    sale.generation = 0;
    EXPECT_EQ(remedy(), Remedy::wait);
    circumstances.is_newer_than_loss = true;
    EXPECT_EQ(remedy(), Remedy::load);
}

TEST_F(Compare, KeysAreKeptUntilMySqlHasAllThatTheyHold) {
    live.now += std::chrono::days{31};
    EXPECT_EQ(remedy(), Remedy::retire);

    ++live.line_changes;
    EXPECT_EQ(remedy(), Remedy::none);
    ++sale.line_changes;
    ++sale.stock;
    EXPECT_EQ(remedy(), Remedy::none);
    --sale.stock;
    circumstances.end_was_edited = true;
    EXPECT_EQ(remedy(), Remedy::none);
    circumstances = {.on_hold = true};
    EXPECT_EQ(remedy(), Remedy::wait);
}

TEST_F(Compare, TermsGoFromMySqlToRedisButAPauseGoesTheOtherWay) {
    sale.terms.pay_value = 9900;
    EXPECT_EQ(remedy(), Remedy::configure);
    EXPECT_EQ(found().difference, "settings");

    sale.terms = live.terms;
    live.terms.paused = true;
    live.paused_at = 1000;
    EXPECT_EQ(remedy(), Remedy::save_pause);
    EXPECT_EQ(findings(sale, live, circumstances).size(), 1U);

    sale.terms.paused = true;
    EXPECT_EQ(remedy(), Remedy::none);
}

TEST_F(Compare, OnlyALaterResumeEndsAPauseFromBeforeARestartOfRedis) {
    live.terms.paused = true;
    live.stamp = "before";
    live.history = "after";
    live.paused_at = 1000;

    sale.resumed_at = 999;
    EXPECT_EQ(remedy(), Remedy::save_pause);

    sale.resumed_at = 1000;
    EXPECT_EQ(remedy(), Remedy::rebuild);

    live.stamp = live.history;  // Old keys, on a Redis that never stopped.
    EXPECT_EQ(remedy(), Remedy::configure);
}

}  // namespace
}  // namespace seckill
