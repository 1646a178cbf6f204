#include "model/change.hpp"

#include <random>
#include <set>

#include <gtest/gtest.h>

#include "model/deadline.hpp"
#include "model/history.hpp"
#include "model/refund.hpp"
#include "model/takings.hpp"

namespace seckill {
namespace {

using namespace std::chrono_literals;

constexpr Instant noon{12h};

std::string new_digest() {
    static int requests = 0;
    return std::to_string(++requests);
}

Order unpaid_order(std::int64_t quantity = 3) {
    return {.state = OrderState::unpaid,
            .pay_value = 100 * quantity,
            .pay_by = noon + 15min,
            .quantity = quantity};
}

Order after(const Order& order, Instruction instruction) {
    instruction.actor = "shop";
    instruction.request_digest = new_digest();
    return changed(order, instruction, noon).value();
}

Order paid_order() {
    return after(unpaid_order(), {.change = Change::pay, .payment = {"p"}});
}

Denial denial_of(const Order& order, Instruction instruction) {
    instruction.request_digest = new_digest();
    const auto answer = changed(order, instruction, noon);
    EXPECT_FALSE(answer);
    return answer ? Denial::no_such_sale : answer.error().why;
}

TEST(OrderChange, CheckoutsTogetherMoveADeadlineByADayAtMost) {
    const auto held = after(unpaid_order(), {.change = Change::checkout, .until = noon + 20h});
    EXPECT_EQ(held.pay_by, noon + 20h);
    EXPECT_EQ(after(held, {.change = Change::checkout, .until = noon + 1h}), held);
    EXPECT_EQ(after(held, {.change = Change::checkout, .until = noon + 24h + 15min}).pay_by,
              noon + 24h + 15min);
    EXPECT_EQ(denial_of(held, {.change = Change::checkout, .until = noon + 24h + 16min}),
              Denial::checkout_too_long);
}

TEST(OrderChange, TheGraceIsATenthAndAtMostFiveMinutes) {
    EXPECT_EQ(grace_for(15min), 90s);
    EXPECT_EQ(grace_for(24h), 5min);
}

TEST(OrderChange, ARefundIsCompletedAsItWasBegun) {
    const auto begun =
        after(paid_order(), {.change = Change::begin_refund, .quantity = 1, .amount = 70, .restock = false});
    EXPECT_THROW(std::ignore = changed(begun, {.change = Change::refund}, noon), Invalid);
    const auto done = after(begun, {.change = Change::refund});
    EXPECT_EQ(std::tie(done.state, done.refunded_quantity, done.refunded_value),
              std::tuple(OrderState::paid, 1, 70));
    EXPECT_FALSE(done.later_changes.back().restocks);
}

TEST(OrderChange, ARefundStaysPendingUntilItsUnitsAreRefunded) {
    auto order = after(paid_order(), {.change = Change::begin_refund, .quantity = 2});
    order = after(order, {.change = Change::refund, .quantity = 0, .amount = 5});
    EXPECT_EQ(pending_refund(order), (PendingRefund{2, 200}));
    order = after(order, {.change = Change::refund, .quantity = 1});
    EXPECT_EQ(pending_refund(order), (PendingRefund{1, 100}));
    order = after(order, {.change = Change::refund, .payment = {"p"}});
    EXPECT_EQ(std::tie(order.state, order.refunded_quantity, order.refunded_value),
              std::tuple(OrderState::paid, 2, 205));
    EXPECT_THROW(after(order, {.change = Change::refund, .payment = {"p"}}), Invalid)
        << "a second report of it";
}

TEST(OrderChange, APendingRefundOfMoneyAloneIsBookedUnlessItFails) {
    const auto begun = after(paid_order(), {.change = Change::begin_refund, .quantity = 0, .amount = 5});
    const auto made = after(begun, {.change = Change::refund});
    const auto failed = after(begun, {.change = Change::refund, .quantity = 0});
    EXPECT_EQ(std::tie(made.state, made.refunded_value), std::tuple(OrderState::paid, 5));
    EXPECT_EQ(std::tie(failed.state, failed.refunded_value), std::tuple(OrderState::paid, 0));
}

TEST(OrderChange, TheSameAmountUnderANewKeyIsNoRepeatWhileThatMuchIsLeft) {
    const auto half = after(paid_order(), {.change = Change::refund, .quantity = 3, .amount = 150});
    EXPECT_THROW(after(half, {.change = Change::refund, .amount = 150}), Invalid);
    const auto all = after(paid_order(), {.change = Change::refund});
    EXPECT_EQ(after(all, {.change = Change::refund, .amount = 300}), all);
}

TEST(OrderChange, OpenUnitsCanBeUsedUpAfterTheLimitOfChanges) {
    auto order = paid_order();
    while (order.later_changes.size() < most_later_changes)
        order = after(after(order, {.change = Change::redeem}), {.change = Change::unredeem});
    order = after(order, {.change = Change::redeem, .quantity = 1});
    EXPECT_EQ(denial_of(order, {.change = Change::unredeem}), Denial::too_many_changes);
    EXPECT_EQ(after(order, {.change = Change::refund}).refunded_quantity, 2);
}

TEST(OrderChange, AStatusAloneGivesTheCounts) {
    auto order = after(paid_order(), {.change = Change::redeem, .quantity = 1});
    order.state = OrderState::refunded;
    complete_from_state(order);
    EXPECT_EQ(std::tie(order.refunded_quantity, order.refunded_value), std::tuple(2, 300));
    EXPECT_EQ(movements_of(order).size(), 1) << "nobody has reported that refund";
}

TEST(OrderChange, AnyRunOfChangesKeepsTheCountsTheHistoryAndTheTakingsInStep) {
    std::mt19937_64 random{26};  // NOLINT(bugprone-random-generator-seed): the test must repeat.
    const auto below = [&](std::uint64_t bound) { return static_cast<std::int64_t>(random() % bound); };
    const auto maybe = [&](std::uint64_t bound) {
        return below(2) == 0 ? std::optional{below(bound)} : std::nullopt;
    };
    std::set<OrderState> seen;
    for (int run = 0; run < 500; ++run) {
        auto order = unpaid_order(1 + below(4));
        for (int step = 0; step < 30; ++step) {
            Instruction instruction{.change = static_cast<Change>(below(9)),
                                    .actor = "shop",
                                    .request_digest = new_digest(),
                                    .payment = {"p"},
                                    .quantity = maybe(3),
                                    .reason = "a \"line\"\nbreak"};
            if (instruction.change >= Change::begin_refund && instruction.quantity)
                instruction.amount = maybe(200);
            if (instruction.change != Change::pay) instruction.payment = {};
            if (instruction.change < Change::begin_refund && instruction.quantity == 0) continue;
            if (instruction.change == Change::begin_refund && order.open_units() == 0) continue;
            if (instruction.change == Change::call_off) order.sale_is_called_off = true;
            order = changed(order, instruction, noon).value_or(order);
            seen.insert(order.state);

            ASSERT_LE(order.redeemed_quantity + order.refunded_quantity, order.quantity);
            ASSERT_LE(order.refunded_value, order.pay_value);
            ASSERT_EQ(history_of(order).back().state, order.state);
            ASSERT_EQ(unpack_changes(pack_changes(order.later_changes)), order.later_changes);
            ASSERT_FALSE(order.sale_is_called_off && order.state == OrderState::paid);
            if (const auto pending = pending_refund(order)) {
                ASSERT_LE(pending->units, order.open_units());
                ASSERT_LE(order.refunded_value + pending->amount, order.pay_value);
            }
            if (!order.later_changes.empty() &&
                order.later_changes.back().request_digest == instruction.request_digest)
                ASSERT_EQ(changed(order, instruction, noon), order);
            Takings takings;
            for (const auto& movement : movements_of(order)) takings += movement.takings;
            ASSERT_EQ(takings.net_value(), order.was_paid() ? *order.pay_value - order.refunded_value : 0);
            ASSERT_EQ(takings.paid_units - takings.refunded_units, order.was_paid() ? order.live_units() : 0);
        }
    }
    EXPECT_EQ(seen.size(), 7) << "all states but queued and rejected";
}

}  // namespace
}  // namespace seckill
