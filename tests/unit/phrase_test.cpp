#include "base/phrase.hpp"

#include <gtest/gtest.h>

namespace seckill {
namespace {

TEST(Phrase, ABlankFollowsItsReaderAndUsersTextIsNoPattern) {
    const auto advice = technical("give --dates", phrase("choose the order", "请选择顺序"));
    const auto said = phrase("{} is unclear; {}", "{1}：{0}", "{0}", advice);
    EXPECT_EQ(said.text, "{0} is unclear; give --dates");
    EXPECT_EQ(said.english, "{0} is unclear; choose the order");
    EXPECT_EQ(said.chinese, "请选择顺序：{0}");
}

}  // namespace
}  // namespace seckill
