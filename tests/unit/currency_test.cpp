#include "base/currency.hpp"

#include <limits>
#include <optional>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "sales/import/amounts.hpp"

namespace seckill::sales {
namespace {

TEST(Currency, WritesEveryAmountWithItsOwnDecimals) {
    EXPECT_EQ(Currency{}.format(19800), "198.00 CNY");
    EXPECT_EQ(Currency{"jpy"}.format(19800), "19800 JPY");
    EXPECT_EQ(Currency{"KWD"}.minor_unit(), "0.001 KWD");
    EXPECT_EQ(Currency{"EUR"}.format(-5), "-0.05 EUR");
    EXPECT_EQ(Currency{"EUR"}.format(std::numeric_limits<std::int64_t>::min()), "-92233720368547758.08 EUR");
}

TEST(Currency, RefusesWhatIsNoMoney) {
    for (const auto* code : {"", "RMB", "EURO", "€", "XXX", "XAU"})
        EXPECT_THROW(Currency{code}, std::invalid_argument) << code;
}

TEST(Currency, CopiesFollowAChangeAndKeepRecordedDecimals) {
    const Currency first;
    const std::vector copies{first};
    first.change_to(Currency{"HUF", 1});
    EXPECT_EQ(copies.front().minor_unit(), "0.1 HUF");
    EXPECT_EQ(Currency{}.code(), "CNY");
}

TEST(SheetAmounts, EveryAmountIsExact) {
    AmountReader euros{Currency{"EUR"}};
    for (std::int64_t cents = 0; cents < 3000; ++cents) {
        ASSERT_EQ(euros.read(fmt::format("{}.{:02}", cents / 100, cents % 100), Comma::groups), cents);
        ASSERT_EQ(euros.read(fmt::format("{},{:02}", cents / 100, cents % 100), Comma::is_decimal), cents);
    }
}

TEST(SheetAmounts, ReadsMarksForThousandsOnlyWhereTheyAreCertain) {
    AmountReader yuan{Currency{"CNY"}};
    for (const auto* amount : {"1,299.50", "1.299,50", "1\u00A0299,5", "1'299.50", "1’299.50", "1299.500"})
        EXPECT_EQ(yuan.read(amount, Comma::groups), 129950) << amount;
    EXPECT_EQ(yuan.read("1.299.000", Comma::is_decimal), 129900000);
    EXPECT_EQ(yuan.read("1,29,999", Comma::groups), 12999900);
    for (const auto* amount :
         {"1.299", "1.000", "0,299", "1,299,50", "12,99.50", "1 29", "1e3", "¥", "¥.50", ",5"})
        EXPECT_FALSE(yuan.read(amount, Comma::groups)) << amount;
    for (const auto* negative : {"-5", "¥-5", "5-", "(5)", "\u22125"})
        EXPECT_FALSE(yuan.read(negative, Comma::groups)) << negative;
}

TEST(SheetAmounts, TheCurrencyAndTheSheetDecideWhatThreeDigitsAre) {
    using enum Comma;
    struct Case {
        const char* currency;
        Comma comma;
        std::optional<std::int64_t> with_point;
        std::optional<std::int64_t> with_comma;
    };
    for (const auto& [currency, comma, with_point, with_comma] : std::initializer_list<Case>{
             {"JPY", groups, {}, 19'800},
             {"JPY", may_be_decimal, 19'800, {}},
             {"EUR", groups, {}, 1'980'000},
             {"EUR", may_be_decimal, {}, {}},
             {"EUR", is_decimal, {}, {}},
             {"KWD", groups, 19'800, {}},
             {"KWD", may_be_decimal, 19'800, {}},
             {"KWD", is_decimal, {}, 19'800},
         }) {
        AmountReader reader{Currency{currency}};
        EXPECT_EQ(reader.read("19.800", comma).value_or(-1), with_point.value_or(-1)) << currency;
        EXPECT_EQ(reader.read("19,800", comma).value_or(-1), with_comma.value_or(-1)) << currency;
    }
    const AmountReader dinars{Currency{"TND"}};
    EXPECT_EQ(dinars.decimal_mark_in("0,500 DT"), ',');
    EXPECT_EQ(dinars.decimal_mark_in("12,500"), 0);
}

TEST(SheetAmounts, TakesTheSignsOfItsOwnCurrencyAndNoOthers) {
    AmountReader yen{Currency{"JPY"}};
    for (const auto* amount : {"¥19,800", "￥１９，８００", "19800円", "JP¥19,800", "19,800 jpy", "19800.00"})
        EXPECT_EQ(yen.read(amount, Comma::groups), 19'800) << amount;
    for (const auto* amount : {"19800元", "CN¥19800", "RMB 19800", "$198", "198 EUR", "2万", "19.5"})
        EXPECT_FALSE(yen.read(amount, Comma::groups)) << amount;

    AmountReader yuan{Currency{"CNY"}};
    for (const auto* amount : {"¥49", "CN¥49", "49元", "¥49元", "RMB 49", "49 yuan"})
        EXPECT_EQ(yuan.read(amount, Comma::groups), 4900) << amount;
    EXPECT_FALSE(yuan.read("49円", Comma::groups));

    AmountReader euros{Currency{"EUR"}};
    for (const auto* amount : {"€49", "49,00\u00A0€", "49,- €", "EUR 49", "49 Euro"})
        EXPECT_EQ(euros.read(amount, Comma::is_decimal), 4900) << amount;
    EXPECT_FALSE(euros.read("¥49", Comma::is_decimal));
}

}  // namespace
}  // namespace seckill::sales
