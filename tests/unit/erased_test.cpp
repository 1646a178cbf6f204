#include "model/erased.hpp"

#include <gtest/gtest.h>

#include "carry/mentions.hpp"

namespace seckill {
namespace {

const BuyerId alias = alias_from(5);
const std::string alias_digits = std::to_string(number(alias));

TEST(Erased, RenamesByOrderAndTicketAndNotByUserId) {
    const Erased erased{{{101, {SaleId{7}, alias}}, {555, {SaleId{7}, alias}}}};
    EXPECT_EQ(erased.in_order_events("7 7 101 7 7 102"), "7 " + alias_digits + " 101 7 7 102");
    EXPECT_EQ(erased.in_holders("7 102 7 101"), "7 102 " + alias_digits + " 101");
    EXPECT_EQ(erased.in_entries("w 9 555 2 4@17 0 0 s616e6e w 9 556 1 5 0 0 s616e6e"),
              "w " + alias_digits + " 555 2 4@17 0 0 s w 9 556 1 5 0 0 s616e6e");
    EXPECT_EQ(erased.in_line_events("7 o 9 555 2 4 3 101 s616e6e"),
              "7 o " + alias_digits + " 555 2 4 3 101 s");
}

TEST(Erased, NoLoginGetsAnAlias) {
    EXPECT_TRUE(is_erased(alias, ""));
    const auto namesake = buyer_named(alias_digits).value();
    EXPECT_NE(namesake.id, alias);
    EXPECT_FALSE(is_erased(namesake.id, namesake.subject));
}

TEST(Mentions, AShortNumberIsRenamedOnlyWhereItIsABuyer) {
    const auto renamed = [](const std::string& message) {
        return carry::with_buyer_renamed(message, {BuyerId{7}}, alias);
    };
    EXPECT_EQ(renamed(R"({"id":7,"userId": 7,"voucherId":7})"),
              R"({"id":7,"userId": )" + alias_digits + R"(,"voucherId":7})");
    EXPECT_EQ(renamed(R"([["677000000000000001","7"],["677000000000000007","77"]])"),
              R"([["677000000000000001",")" + alias_digits + R"("],["677000000000000007","77"]])");
    const std::string of_another = R"([["677000000000000001","6662298671339439267","7 8000 0 s61"]])";
    EXPECT_EQ(renamed(of_another), of_another);
    EXPECT_EQ(renamed(R"("line":"w 7 555 7 7 0 0 s")"),
              R"("line":"w )" + alias_digits + R"( 555 7 7 0 0 s")");
}

TEST(Mentions, ALongSubjectIsRenamedInAnyText) {
    const auto ann = buyer_named("ann@example.com").value();
    EXPECT_EQ(carry::with_buyer_renamed("<ann@example.com> joann@example.com " + pack_subject(ann.subject),
                                        ann, alias),
              "<" + alias_digits + "> joann@example.com s");
}

}  // namespace
}  // namespace seckill
