#include "model/input.hpp"

#include <gtest/gtest.h>

namespace seckill::input_test {
namespace {

TEST(Input, ReadsAQueryAsAFormEncodesIt) {
    const auto query = Input::from_query("/sales?q=a+b%2Bc%20%E7%A7%92&two+words=+");
    EXPECT_EQ(query.text("q", 100), "a b+c 秒");
    EXPECT_EQ(query.text("two words", 100), " ");
    EXPECT_THROW(Input::from_query("/sales?q=100%"), Invalid);
}

}  // namespace
}  // namespace seckill::input_test
